// Predict mode: stops before a step, takes the student's guess at it, and keeps the score.

import { element, setText } from "../dom.js";
import { GUESSES } from "./guesses.js";
import { layerRows } from "../run/timeline.js";
import { Words } from "../run/words.js";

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
  #on = false;
  #loaded = {}; // the run and the language that the quiz is for
  #quiz = null; // null while it is on its way
  #marks = new Map(); // by puzzle's index: right or not, or null if it was passed over
  #open = null; // { index, puzzle, guess, frame }, and a `verdict` once it is answered
  #toReopen = null; // a question that was open before a reload, until the quiz is here
  #shownAt = null;
  #cancel = null;

  // `question` asks Python, as it does for the tabs.
  constructor(player, question) {
    Object.assign(this, { player, question });
  }

  get isAsking() {
    return Boolean(this.#open && !this.#open.verdict);
  }

  // Whether the result, the charts and the tabs are kept out of sight.
  get hidesAhead() {
    return this.#on && this.player.timeline.index < this.player.timeline.last;
  }

  // `label` names the switch. A page that has no questions sends none.
  show(label) {
    if (!label && this.#on) this.toggle.click(); // a lesson has moved on to an algorithm with no questions
    this.toggle.hidden = !label;
    setText(this.toggle, label ?? "");
    if (this.#on) this.#load();
  }

  // How far a move forward to `target` may go. A move on from an open question shows its answer.
  allow(target) {
    const { timeline, transport } = this.player;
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
    transport.pause();
    this.#ask(index);
    return this.#open.frame;
  }

  // Whether the click was wanted for a guess.
  click(place, point) {
    if (!this.isAsking) return false;
    this.#open.guess.click(place, point);
    this.#render();
    return true;
  }

  // Whether the key was wanted for a guess.
  press(event) {
    const isOurs = event.target === this.node || event.target === document.body;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!this.isAsking || !isOurs || !isPlain || !this.#open.guess.press(event)) return false;
    event.preventDefault();
    this.#render();
    return true;
  }

  layers() {
    if (!this.#open) return [];
    const { puzzle, guess, verdict } = this.#open;
    const pointers = verdict ? [] : puzzle.pointers.map((layer) => [layer, layerRows(layer)]);
    return [...pointers, ...guess.layers(Boolean(verdict))];
  }

  // Called before each drawing.
  follow() {
    const { timeline, root } = this.player;
    root.classList.toggle("hides-ahead", this.hidesAhead);
    if (!this.#on || timeline.index === this.#shownAt) return;
    this.#shownAt = timeline.index;
    if (timeline.index !== this.#open?.frame) this.#open = null;
    this.#render();
  }

  // Plain data for `restore`, or null while it is off.
  state() {
    const open = this.#open && { index: this.#open.index, frame: this.#open.frame, verdict: this.#open.verdict };
    return this.#on ? { marks: [...this.#marks], open: open ?? this.#toReopen } : null;
  }

  // Takes up a `state` of the run on screen. The next `show` fetches its questions.
  restore(state) {
    this.#setOn(Boolean(state));
    this.#loaded = { run: this.player.message.sceneId };
    [this.#quiz, this.#marks, this.#toReopen] = [null, new Map(state?.marks), state?.open];
    this.#render();
  }

  // For a picture: shows what another player's predict mode shows.
  showAs(other) {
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

  #setOn(isOn) {
    this.#on = isOn;
    this.toggle.ariaPressed = isOn;
    this.node.hidden = !isOn;
    this.stop();
    [this.#loaded, this.#open] = [{}, null];
  }

  #load() {
    const { timeline, message, root, words } = this.player;
    const [run, language] = [message.sceneId, root.lang];
    if (run === this.#loaded.run && language === this.#loaded.language) return;
    if (run !== this.#loaded.run) {
      this.#quiz = null;
      // Things that are being placed by hand stay under the hand.
      this.#restart(this.#loaded.run && this.player.byHand ? timeline.index : 0);
    }
    this.#loaded = { run, language };
    const take = ({ blocks, puzzles = [] }, texts) => {
      this.words = new Words({ ...words.texts, ...texts }, words.topic);
      this.#quiz = { puzzles, notes: blocks.flatMap(({ says }) => says) };
      this.#reopen();
      this.#render();
    };
    const onEnd = () => this.#quiz || take({ blocks: [{ says: [["player.no_answer", {}]] }] });
    this.stop();
    this.#cancel = this.question(
      "predict",
      [["language", language]],
      ({ answer, texts }) => take(answer, texts),
      onEnd,
    );
  }

  #restart(frame) {
    this.#marks.clear();
    this.#open = this.#toReopen = null;
    this.player.transport.goTo(frame, 0);
    this.#render();
  }

  #reopen() {
    const open = this.#toReopen;
    this.#toReopen = null;
    if (open?.frame !== this.player.timeline.index || !this.#quiz.puzzles[open.index]) return;
    this.#ask(open.index);
    Object.assign(this.#open, open);
  }

  #ask(index) {
    const puzzle = this.#quiz.puzzles[index];
    const guess = GUESSES[puzzle.answer.kind](puzzle.answer, (...verdict) => this.#settle(...verdict), this.player);
    this.#open = { index, puzzle, guess, frame: puzzle.frame - 1 };
    this.player.controls.stopPicking();
    this.player.drawing.stop();
    this.#render();
    this.node.focus({ preventScroll: true });
    this.player.plot.node.scrollIntoView({ block: "nearest" }); // on a phone, Play is far below it
  }

  #settle(isRight, ...remarks) {
    const open = this.#open;
    this.#marks.set(open.index, isRight);
    open.verdict = [...open.puzzle.why, ...remarks];
    // The step waits for as long as it would give away another answer.
    const waits = this.#quiz.puzzles.some(({ frame }, index) => frame === open.puzzle.frame && !this.#marks.has(index));
    if (!waits) open.frame = open.puzzle.frame;
    this.player.transport.goTo(open.frame);
    this.#render();
    this.#buttons.firstChild.focus({ preventScroll: true });
  }

  // The card's state, its headline, its further sentences and its buttons.
  #card() {
    const { timeline, transport } = this.player;
    if (!this.#quiz) return { state: "loading" };
    const { puzzles, notes } = this.#quiz;
    if (!puzzles.length) return { state: "idle", says: notes };
    const goOn = ["predict.go_on", () => transport.play()];
    if (!this.#open) {
      const count = puzzles.filter(({ frame }, index) => frame > timeline.index && !this.#marks.has(index)).length;
      if (count) return { state: "idle", says: [["predict.ahead", { count }]] };
      return { state: "idle", says: [["predict.none_left"]], buttons: [["predict.again", () => this.#restart(0)]] };
    }
    const { index, puzzle, guess, verdict } = this.#open;
    if (verdict) {
      const state = { true: "right", false: "wrong", null: "shown" }[this.#marks.get(index)];
      return { state, headline: [`predict.${state}`], says: verdict, buttons: [goOn] };
    }
    const [headline, ...more] = puzzle.asks;
    const status = guess.status?.() ?? [];
    const says = [...more, ...(status.length ? status : [[`predict.how_${puzzle.answer.kind}`]])];
    const buttons = [...(guess.buttons ?? []), ["predict.show", () => this.#settle(null)]];
    return { state: "asking", headline, says, buttons };
  }

  #render() {
    const { state, headline, says = [], buttons = [] } = this.#card();
    const marks = [...this.#marks.values()].filter((mark) => mark !== null);
    const score = { right: marks.filter(Boolean).length, total: marks.length };
    this.node.dataset.state = state;
    this.player.root.classList.toggle("asks", state === "asking");
    setText(this.#score, marks.length && this.#quiz ? this.words.say("predict.score", score) : "");
    this.player.redraw();

    const parts = [headline ? this.words.of(headline) : "", says.map((each) => this.words.of(each)).join(" ")];
    // The same words again would be read aloud again, and a button would lose the focus.
    if (parts.join(" ") === this.#text.textContent) return;
    this.#text.replaceChildren(element("strong", {}, parts[0]), " ", parts[1]);
    this.#buttons.replaceChildren(
      ...buttons.map(([key, click]) => element("button", { type: "button", click }, this.words.say(key))),
    );
  }
}
