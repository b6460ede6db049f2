// Predict mode: stops before a step, takes the student's guess at it, and keeps the score.

import { element, setText } from "../dom.js";
import { shapesOf } from "../run/timeline.js";
import { guessAt } from "./guesses.js";

export class Predict {
  toggle = element("button", { type: "button", hidden: "", "aria-pressed": false, click: () => this.#switch() });
  #text = element("p", { "aria-live": "polite" });
  #buttons = element("div", { class: "choices" });
  #score = element("b", { "data-testid": "score" });
  node = element(
    "div",
    { class: "predict", "data-testid": "predict", tabindex: -1, hidden: "" },
    this.#text,
    element("div", { class: "replies" }, this.#score, this.#buttons),
  );
  /** @type {Run} */ run;
  /** @type {Words} */ words; // with the quiz's own texts
  #on = false;
  /** @type {{ run?: string, language?: string }} */ #loaded = {}; // what the quiz is for
  /** @type {{ puzzles: Py.Puzzle[], notes: Py.Words[] } | null} */ #quiz = null; // null while it is on its way
  /** @type {Map<number, boolean | null>} */ #marks = new Map(); // by puzzle: right or not, or null if passed over
  /** @type {(OpenPuzzle & { puzzle: Py.Puzzle, guess: Guess }) | null} */ #open = null;
  /** @type {OpenPuzzle | null} */ #toReopen = null; // one that was open before a reload, until the quiz is here
  /** @type {(() => void) | undefined} */ #cancel;
  #shownAt = -1;

  // `scale()` is the plot's pixels for each unit of the data.
  /** @param {Transport} transport @param {Question | undefined} question @param {() => void} redraw
   * @param {() => number} scale @param {() => void} onAsk */
  constructor(transport, question, redraw, scale, onAsk) {
    this.transport = transport;
    this.question = question;
    this.redraw = redraw;
    this.scale = scale;
    this.onAsk = onAsk;
  }

  get isAsking() {
    return Boolean(this.#open && !this.#open.verdict);
  }

  // Whether the result, the charts and the tabs are kept out of sight.
  get hidesAhead() {
    return this.#on && this.run.timeline.index < this.run.timeline.last;
  }

  // `label` names the switch. A page that has no questions sends none.
  /** @param {Pane["predict"]} label @param {boolean} byHand */
  show(label, byHand) {
    if (!label && this.#on) this.toggle.click(); // a lesson has moved on to an algorithm with no questions
    this.toggle.hidden = !label;
    setText(this.toggle, label ?? "");
    if (this.#on) this.#load(byHand);
  }

  // How far a move forward to `target` may go. A move on from an open question shows its answer.
  allow(/** @type {number} */ target) {
    const { timeline } = this.run;
    if (!this.#on) return target;
    if (!this.#quiz) return timeline.index;
    if (this.isAsking) {
      this.#settle(null);
      return timeline.index;
    }
    const index = this.#quiz.puzzles.findIndex(
      ({ frame }, index) => !this.#marks.has(index) && timeline.index < frame && frame <= target,
    );
    if (index < 0) return target;
    this.transport.pause();
    return this.#ask(index, this.#quiz.puzzles[index]).frame;
  }

  /** Whether the click was wanted for a guess. @param {XY} place @param {number | null} point */
  click(place, point) {
    if (!this.isAsking) return false;
    this.#open?.guess.click(place, point);
    this.#render();
    return true;
  }

  // Whether the key was wanted for a guess.
  press(/** @type {KeyboardEvent} */ event) {
    const isOurs = event.target === this.node || event.target === document.body;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!this.isAsking || !isOurs || !isPlain || !this.#open?.guess.press(event)) return false;
    event.preventDefault();
    this.#render();
    return true;
  }

  layers() {
    if (!this.#open) return [];
    const { puzzle, guess, verdict } = this.#open;
    const pointers = verdict ? [] : puzzle.pointers.map(shapesOf);
    return [...pointers, ...guess.layers(Boolean(verdict))];
  }

  // Called before each drawing.
  follow() {
    const { timeline } = this.run;
    if (!this.#on || timeline.index === this.#shownAt) return;
    this.#shownAt = timeline.index;
    if (timeline.index !== this.#open?.frame) this.#open = null;
    this.#render();
  }

  // Plain data for `restore`, or null while it is off.
  /** @returns {PredictState | null} */
  state() {
    const open = this.#open && { index: this.#open.index, frame: this.#open.frame, verdict: this.#open.verdict };
    return this.#on ? { marks: [...this.#marks], open: open ?? this.#toReopen } : null;
  }

  // Takes up a `state` of the run on screen. The next `show` fetches its questions.
  restore(/** @type {SavedView["predict"]} */ state) {
    this.#setOn(Boolean(state));
    this.#loaded = { run: this.run.id };
    [this.#quiz, this.#marks, this.#toReopen] = [null, new Map(state?.marks), state?.open ?? null];
    this.#render();
  }

  // For a picture: shows what another player's predict mode shows.
  showAs(/** @type {Predict} */ other) {
    this.#setOn(other.#on);
    [this.#quiz, this.#marks, this.#open, this.words] = [other.#quiz, other.#marks, other.#open, other.words];
    this.#render();
  }

  stop() {
    this.#cancel?.();
  }

  #switch() {
    this.#setOn(!this.#on);
    if (this.#on) this.#load();
    this.#render();
  }

  #setOn(/** @type {boolean} */ isOn) {
    this.#on = isOn;
    this.toggle.ariaPressed = String(isOn);
    this.node.hidden = !isOn;
    this.stop();
    [this.#loaded, this.#open] = [{}, null];
  }

  #load(byHand = false) {
    const { timeline, id: run, words } = this.run;
    const { language } = words;
    if (run === this.#loaded.run && language === this.#loaded.language) return;
    if (run !== this.#loaded.run) {
      this.#quiz = null;
      // Things that are being placed by hand stay under the hand.
      this.#restart(this.#loaded.run && byHand ? timeline.index : 0);
    }
    this.#loaded = { run, language };
    /** @param {Py.Puzzle[]} puzzles @param {Py.Words[]} notes @param {Py.Texts} texts */
    const take = (puzzles, notes, texts) => {
      [this.#quiz, this.words] = [{ puzzles, notes }, words.with(texts)];
      this.#reopen(puzzles);
      this.#render();
    };
    const onAnswer = (/** @type {Reply} */ { answer, texts }) => {
      const notes = answer.blocks.flatMap((block) => ("says" in block ? block.says : []));
      take("puzzles" in answer ? answer.puzzles : [], notes, texts);
    };
    const onEnd = () => this.#quiz || take([], [["player.no_answer"]], {});
    this.stop();
    this.#cancel = this.question?.("predict", [["language", language]], onAnswer, onEnd);
  }

  #restart(/** @type {number} */ frame) {
    this.#marks.clear();
    this.#open = this.#toReopen = null;
    this.transport.goTo(frame, 0);
    this.#render();
  }

  #reopen(/** @type {Py.Puzzle[]} */ puzzles) {
    const open = this.#toReopen;
    this.#toReopen = null;
    if (open?.frame === this.run.timeline.index && puzzles[open.index])
      Object.assign(this.#ask(open.index, puzzles[open.index]), open);
  }

  /** @param {number} index @param {Py.Puzzle} puzzle */
  #ask(index, puzzle) {
    const guess = guessAt(puzzle.answer, this.#settle.bind(this), this.scale, this.run.cloud.xy);
    const open = { index, puzzle, guess, frame: puzzle.frame - 1 };
    this.#open = open;
    this.#render();
    this.node.focus({ preventScroll: true });
    this.onAsk();
    return open;
  }

  /** @type {Settle} */
  #settle(isRight, ...remarks) {
    const open = this.#open;
    if (!open || !this.#quiz) return;
    this.#marks.set(open.index, isRight);
    open.verdict = [...open.puzzle.why, ...remarks];
    // The step waits for as long as it would give away another answer.
    const waits = this.#quiz.puzzles.some(({ frame }, index) => frame === open.puzzle.frame && !this.#marks.has(index));
    if (!waits) open.frame = open.puzzle.frame;
    this.transport.goTo(open.frame);
    this.#render();
    this.#buttons.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @returns {{ state: string, headline?: Py.Sentence, says?: Py.Words[], buttons?: Button[] }} */
  #card() {
    const { timeline } = this.run;
    if (!this.#quiz) return { state: "loading" };
    const { puzzles, notes } = this.#quiz;
    if (!puzzles.length) return { state: "idle", says: notes };
    if (!this.#open) {
      const count = puzzles.filter(({ frame }, index) => frame > timeline.index && !this.#marks.has(index)).length;
      if (count) return { state: "idle", says: [["predict.ahead", { count }]] };
      return { state: "idle", says: [["predict.none_left"]], buttons: [["predict.again", () => this.#restart(0)]] };
    }
    const { index, puzzle, guess, verdict } = this.#open;
    if (verdict) {
      const mark = this.#marks.get(index);
      const state = mark === null ? "shown" : mark ? "right" : "wrong";
      const goOn = () => this.transport.play();
      return { state, headline: [`predict.${state}`], says: verdict, buttons: [["predict.go_on", goOn]] };
    }
    const [headline, ...more] = puzzle.asks;
    const status = guess.status?.() ?? [];
    if (!status.length) status.push([`predict.how_${puzzle.answer.kind}`]);
    /** @type {Button[]} */ const buttons = [...(guess.buttons ?? []), ["predict.show", () => this.#settle(null)]];
    return { state: "asking", headline, says: [...more, ...status], buttons };
  }

  #render() {
    const { state, headline, says = [], buttons = [] } = this.#card();
    const marks = [...this.#marks.values()].filter((mark) => mark !== null);
    const score = { right: marks.filter(Boolean).length, total: marks.length };
    this.node.dataset.state = state;
    setText(this.#score, marks.length && this.#quiz ? this.words.say("predict.score", score) : "");
    this.redraw();

    const parts = [headline ? this.words.of(headline) : "", says.map((each) => this.words.of(each)).join(" ")];
    // The same words again would be read aloud again, and a button would lose the focus.
    if (parts.join(" ") === this.#text.textContent) return;
    this.#text.replaceChildren(element("strong", {}, parts[0]), " ", parts[1]);
    this.#buttons.replaceChildren(
      ...buttons.map(([key, click]) => element("button", { type: "button", click }, this.words.say(key))),
    );
  }
}
