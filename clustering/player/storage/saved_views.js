// Keeps what the user was looking at in the browser tab's storage, so that a reload or Back returns to it.
// A view's name is [page, scene].

import { tabStore } from "./store.js";

const MOST_SCENES = 30; // for each page
const WRITE_AFTER_MS = 200; // a run that is playing changes its view at every step

// Whether the address came from a reload, Back or Forward, and not from following a link.
const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
let hasReturned = load?.type !== "navigate" && load?.name.split("?")[0] === location.href.split("?")[0];
addEventListener("popstate", ({ isTrusted }) => (hasReturned ||= isTrusted));

export class SavedViews {
  #hasShownScene = false;
  #latest = ""; // the name and view that were last kept, as JSON
  /** @type {{ name: string[], view: SavedView } | null} */ #unwritten = null;
  /** @type {Timer} */ #timer;
  #listening = new AbortController();

  constructor() {
    const options = { signal: this.#listening.signal, capture: true };
    addEventListener("pagehide", () => this.#write(), options);
    // Whatever comes after the user's next move is an answer to that move.
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (hasReturned = false), options);
  }

  // The view to go back to, if any, now that this scene is shown. A scene that a slider led to has none.
  // `linkId` names a link that sets the view itself. That wins, unless the user has moved on from it before.
  /** @param {string[]} name @param {boolean} isNewScene */
  recall(name, isNewScene, isNewLink = false, linkId = "") {
    const isArrival = !this.#hasShownScene || (isNewScene && isNewLink) || (hasReturned && (isNewScene || isNewLink));
    this.#hasShownScene = true;
    if (!isArrival) return null;
    this.#write();
    const view = read(name[0]).get(name[1]);
    const isWanted = hasReturned || !linkId || linkId === view?.linkId;
    hasReturned = false;
    return isWanted ? view : null;
  }

  /** @param {string[]} name @param {SavedView} view */
  keep(name, view) {
    const latest = JSON.stringify([name, view]);
    if (latest === this.#latest) return;
    if (String(name) !== String(this.#unwritten?.name)) this.#write();
    [this.#latest, this.#unwritten] = [latest, { name, view }];
    this.#timer ??= setTimeout(() => this.#write(), WRITE_AFTER_MS);
  }

  close() {
    this.#listening.abort();
    this.#write();
  }

  #write() {
    if (!this.#unwritten) return;
    const [[page, scene], view] = [this.#unwritten.name, this.#unwritten.view];
    clearTimeout(this.#timer);
    [this.#unwritten, this.#timer] = [null, undefined];
    const others = [...read(page)].filter(([other]) => other !== scene);
    tabStore.set(`view/${page}`, [...others, [scene, view]].slice(-MOST_SCENES));
  }
}

function read(/** @type {string} */ page) {
  return new Map(/** @type {[string, SavedView][] | null} */ (tabStore.get(`view/${page}`)));
}
