// Joins the players to Python: one request in flight at a time, and the latest values win.

import { unpack } from "./unpack.js";

const RETRY_MS = 4000; // an unanswered request is sent again after this, and then ever more seldom

// Two changes to one side, as one.
/** @param {Py.Change | undefined} earlier @param {Py.Change} later */
function merged(earlier, later) {
  const edits = earlier?.edits ?? [];
  for (const edit of later.edits ?? []) {
    // The parts of one stroke travel as one edit.
    const last = edits.at(-1);
    if (edit.places && last?.places && edit.stroke === last.stroke) last.places.push(...edit.places);
    else edits.push(edit);
  }
  return { ...earlier, ...later, settings: { ...earlier?.settings, ...later.settings }, edits };
}

export class Connection {
  /** @type {Pane[]} */ panes = []; // those on screen
  askedAt = 0; // when a request last went out
  /** @type {Py.Request["sides"] | null} */ #waiting = null;
  /** @type {Omit<Py.Request, "has"> | null} */ #inFlight = null;
  /** @type {(request: Py.Request) => void} */ #post;
  /** @type {Timer} */ #retry;
  /** @type {((value: void) => void)[]} */ #whenAnswered = [];
  /** @type {Py.Message | null} */ #latest = null;
  /** @type {Map<string, Promise<Uint8Array | null>>} */ #files = new Map(); // those that are on their way, by id
  #dragging = false;
  #isRejoining = false;

  constructor(/** @type {ConnectedPage} */ page) {
    this.page = page;
  }

  // `post` takes the next request to Python. A new component knows nothing of one that the last posted.
  /** @param {Uint8Array} bytes @param {(request: Py.Request) => void} post */
  async receive(bytes, post, isNewComponent = false) {
    this.#isRejoining ||= isNewComponent;
    const message = /** @type {Py.Message} */ (unpack(bytes));
    [this.#latest, this.#post] = [message, post];
    if (message.answers === this.#inFlight?.id) clearTimeout(this.#retry);
    await this.#fetchParts(message.panes);
    if (this.#latest === message) this.#show(message);
  }

  /** @param {string} side @param {Py.Change} change */
  request(side, change, dragging = false) {
    this.#dragging = dragging;
    this.#waiting = { ...this.#waiting, [side]: merged(this.#waiting?.[side], change) };
    this.#flush();
  }

  // Gives `attempt` the runs' ids once nothing is on its way. If it returns nothing, Python may have
  // forgotten the runs to save memory, so they are worked out again for a second attempt.
  /** @template T @param {(ids: Pane["runId"][]) => Promise<T>} attempt */
  async withRuns(attempt) {
    const attemptWhenAnswered = async () => {
      if (this.#inFlight) await new Promise((resolve) => this.#whenAnswered.push(resolve));
      return attempt(this.panes.map(({ runId }) => runId));
    };
    const outcome = await attemptWhenAnswered();
    if (outcome) return outcome;
    this.#waiting ??= {};
    this.#flush();
    return attemptWhenAnswered();
  }

  // A server that has restarted takes the request only after it has sent a first message.
  reconnected() {
    this.#send();
    this.#isRejoining = true;
  }

  close() {
    clearTimeout(this.#retry);
    this.#latest = null;
  }

  // A part that cannot be had is left out, and so is asked for again.
  async #fetchParts(/** @type {Py.Pane[]} */ panes) {
    const wanted = panes.flatMap((pane) =>
      Object.entries({ cloud: pane.cloud, scene: pane.scene }).flatMap(([name, part]) =>
        part && "$file" in part ? [{ pane, name, id: part.$file }] : [],
      ),
    );
    const files = new Map(wanted.map(({ id }) => [id, this.#files.get(id) ?? this.page.fetchFile(id)]));
    this.#files = files;
    for (const { pane, name, id } of wanted) {
      const bytes = await files.get(id);
      Object.assign(pane, { [name]: bytes && unpack(bytes) });
    }
    if (this.#files === files) this.#files = new Map();
  }

  // Python leaves out a cloud or a scene that is on screen. Returns null if the pane still lacks one.
  /** @param {Partial<Pane> & Py.Pane} pane @param {Pane | undefined} shown @returns {Pane | null} */
  #completed(pane, shown) {
    // While the next run is worked out, the last is better to look at than bare points.
    const keepsRun = pane.progress && pane.cloudId === shown?.cloudId && pane.topic === shown.topic;
    const { sceneId, colors } = keepsRun ? shown : pane;
    const cloud = pane.cloud ?? this.panes.find(({ cloudId }) => cloudId === pane.cloudId)?.cloud;
    const scene = [shown, ...this.panes].find((other) => other?.sceneId === sceneId)?.scene ?? pane.scene;
    return cloud && scene ? { ...pane, sceneId, colors, cloud, scene } : null;
  }

  #show(/** @type {Py.Message} */ { panes: sent, answers, comparison }) {
    if (answers === this.#inFlight?.id) this.#inFlight = null;
    if (this.#isRejoining) this.#send();
    this.#isRejoining = false;

    const panes = sent.map((pane, side) => this.#completed(/** @type {Pane} */ (pane), this.panes[side]));
    const isWhole = panes.every((pane) => pane !== null);
    if (isWhole) {
      this.panes = panes;
      this.page.show(panes, !this.#inFlight && !this.#waiting, comparison);
    }
    // Asking for nothing tells Python what we lack, and waits a little longer for a run that is under way.
    if (!isWhole || sent.some(({ progress }) => progress)) this.#waiting ??= {};
    this.#flush();
  }

  #flush() {
    if (this.#waiting && !this.#inFlight) {
      const id = Math.random().toString(36);
      [this.#inFlight, this.#waiting] = [{ id, sides: this.#waiting, dragging: this.#dragging, sent: 0 }, null];
      this.askedAt = performance.now();
      this.#send();
    }
    this.page.showBusy(Boolean(this.#inFlight));
    if (!this.#inFlight) for (const resume of this.#whenAnswered.splice(0)) resume();
  }

  // Python applies an id once, so sending a request again is safe.
  #send() {
    clearTimeout(this.#retry);
    if (!this.#inFlight || !this.page.isOnline()) return;
    this.#retry = setTimeout(() => this.#send(), RETRY_MS * 2 ** this.#inFlight.sent++);
    this.#post({ ...this.#inFlight, has: this.panes.flatMap(({ cloudId, sceneId }) => [cloudId, sceneId]) });
  }
}
