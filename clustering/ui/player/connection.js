// Joins the players to Python: one request in flight at a time, and the latest values win.

import { Comparison } from "./comparison.js";
import { offerPictures, offerRun } from "./exports.js";
import { Player } from "./player.js";
import { ask } from "./questions.js";
import { SavedViews } from "./saved_views.js";
import { unpack } from "./unpack.js";

const PATIENCE_MS = 4000; // an unanswered request is sent again after this, and then ever more seldom
const LINE_STATE = "data-test-connection-state"; // Streamlit tells a component of this in no other way

// What one player wants, after it has wanted something more.
function merged(wish, more) {
  const edits = wish?.edits ?? [];
  for (const edit of more.edits ?? []) {
    // The parts of one stroke travel as one edit.
    if (edit.places && edit.stroke === edits.at(-1)?.stroke) edits.at(-1).places.push(...edit.places);
    else edits.push(edit);
  }
  return { ...wish, ...more, settings: { ...wish?.settings, ...more.settings }, edits };
}

export class Connection {
  askedAt = 0; // when a request last went out
  #waiting = null; // wishes by side
  #inFlight = null;
  #dragging = false;
  #retry = null;
  #isRejoining = false;
  #whenAnswered = [];
  #app = document.querySelector(`[${LINE_STATE}]`);
  #lineWatch = new MutationObserver(() => this.#isOnline && this.#reconnected());

  constructor(parent) {
    this.parent = parent;
    if (this.#app) this.#lineWatch.observe(this.#app, { attributeFilter: [LINE_STATE] });
  }

  get #isOnline() {
    return !this.#app || this.#app.getAttribute(LINE_STATE) === "CONNECTED";
  }

  receive({ data, setStateValue }) {
    const message = unpack(data);
    this.setStateValue = setStateValue;
    if (message.address) history.replaceState(history.state, "", `?${message.address}`);
    if (message.answers === this.#inFlight?.id) this.#inFlight = null;
    if (this.#isRejoining) this.#send();
    this.#isRejoining = false;
    this.players ??= this.#makePlayers(message.panes);

    const isWhole = message.panes.every((pane, side) => this.players[side].complete(pane, this.players));
    const isLatest = !this.#inFlight && !this.#waiting;
    if (isWhole && this.comparison) this.comparison.show(message, isLatest);
    else if (isWhole) this.players[0].show(message.panes[0], isLatest);
    // Asking for nothing tells Python what we lack, and waits a little longer for a run that is under way.
    if (!isWhole || message.panes.some(({ progress }) => progress)) this.#waiting ??= {};
    this.#flush();
  }

  // Gives `attempt` the runs' ids once nothing is on its way. If it returns nothing, Python may have
  // forgotten the runs to save memory, so they are worked out again for a second attempt.
  async withRuns(attempt) {
    const attemptWhenAnswered = async () => {
      if (this.#inFlight) await new Promise((resolve) => this.#whenAnswered.push(resolve));
      return attempt(this.players.map(({ message }) => message.runId));
    };
    const outcome = await attemptWhenAnswered();
    if (outcome) return outcome;
    this.#waiting ??= {};
    this.#flush();
    return attemptWhenAnswered();
  }

  remove() {
    clearTimeout(this.#retry);
    this.#lineWatch.disconnect();
    for (const part of [...this.players, this.comparison]) part?.remove();
  }

  #makePlayers(panes) {
    const question = (...details) => ask(this, ...details);
    if (panes.length > 1) {
      this.comparison = new Comparison(this.parent, (side, wish) => this.#wish(side, wish), question);
      return this.comparison.players;
    }
    const send = (wish) => this.#wish("a", wish);
    const player = new Player(this.parent, { send, question, savedViews: new SavedViews() });
    if (!panes[0].fileStem) return [player]; // the image page has a download of its own
    offerPictures(player);
    offerRun(player, this);
    return [player];
  }

  #wish(side, { dragging = false, ...wish }) {
    this.#dragging = dragging;
    this.#waiting = { ...this.#waiting, [side]: merged(this.#waiting?.[side], wish) };
    this.#flush();
  }

  #flush() {
    if (this.#waiting && !this.#inFlight) {
      const id = Math.random().toString(36);
      [this.#inFlight, this.#waiting] = [{ id, sides: this.#waiting, dragging: this.#dragging, sent: 0 }, null];
      this.askedAt = performance.now();
      this.#send();
    }
    for (const { root } of this.players) root.ariaBusy = Boolean(this.#inFlight);
    if (!this.#inFlight) for (const resume of this.#whenAnswered.splice(0)) resume();
  }

  // Python obeys an id once, so sending a request again is safe.
  #send() {
    clearTimeout(this.#retry);
    if (!this.#inFlight || !this.#isOnline) return;
    const has = this.players.flatMap(({ message }) => [message?.cloudId, message?.sceneId]);
    this.#retry = setTimeout(() => this.#send(), PATIENCE_MS * 2 ** this.#inFlight.sent++);
    this.setStateValue("request", { ...this.#inFlight, has });
  }

  // A server that has restarted, or has closed our session, takes no request until it has run the whole page.
  #reconnected() {
    this.#send();
    this.#isRejoining = true;
    postMessage({ stCommVersion: 1, type: "RERUN_SCRIPT" });
  }
}
