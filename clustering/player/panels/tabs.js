// The tabs under the settings. The first follows the step; Python answers the others once the plot is drawn.

import { element, setText } from "../dom.js";
import { shapesOf } from "../run/timeline.js";
import { Blocks } from "./blocks.js";

const STEPS = "steps";
const POINT = "point";

export class Tabs {
  /** @type {Run} */ run;
  /** @type {string[]} */ names = [];
  /** @type {number[]} */ points = []; // the last two that were clicked
  #current = STEPS;
  #bar = element("div", { class: "tabs", role: "tablist" });
  #progress = element("progress", { max: 1, hidden: "" });
  #number = element("input", { type: "number", min: 1, change: () => this.#typePoint() });
  #numberText = element("span");
  #numberRow = element("label", { class: "note", hidden: "" }, this.#numberText, this.#number);
  /** @type {Py.Layer[]} */ #layers = [];
  #layersRun = "";
  /** @type {{ key: string, path: string } | null} */ #asked = null;
  /** @type {(() => void) | null} */ #cancel = null;

  /** @param {Actions} actions @param {Question | undefined} question */
  constructor(actions, question) {
    this.redraw = actions.redraw;
    this.question = question;
    this.blocks = new Blocks(actions);
    this.steps = element("div", { class: "tab", role: "tabpanel" });
    this.panel = element(
      "div",
      { class: "tab", role: "tabpanel", hidden: "" },
      this.#progress,
      this.#numberRow,
      this.blocks.node,
    );
    this.nodes = [this.#bar, this.steps, this.panel];
  }

  build(/** @type {string[]} */ names) {
    const { words } = this.run;
    this.names = names;
    this.#bar.hidden = !names.length;
    setText(this.#numberText, words.own("point_number"));
    this.#bar.replaceChildren(
      ...[STEPS, ...names].map((name) =>
        element(
          "button",
          { type: "button", role: "tab", "data-tab": name, click: () => this.#open(name) },
          words.own(`tab_${name}`),
        ),
      ),
    );
    this.#open(names.includes(this.#current) ? this.#current : STEPS);
  }

  // A click on a point asks about it, and a click on nothing forgets it.
  clicked(/** @type {number | null} */ point) {
    if (!this.names.includes(POINT)) return;
    this.points = point === null ? [] : [...this.points.filter((each) => each !== point), point].slice(-2);
    this.#number.value = point === null ? "" : String(this.run.cloud.rows[point] + 1);
    this.#number.setCustomValidity("");
    if (point !== null) this.#open(POINT);
    this.redraw();
  }

  state() {
    return { tab: this.#current, points: this.points };
  }

  /** @param {string} tab @param {number[]} points */
  restore(tab, points) {
    for (const point of [null, ...points]) this.clicked(point);
    this.#open(this.names.includes(tab) ? tab : STEPS);
  }

  // For a picture: marks on the plot what another player's tab marks.
  showAs(/** @type {Tabs} */ other) {
    [this.#current, this.points] = [other.#current, other.points];
    [this.#layers, this.#layersRun] = [other.#layers, other.#layersRun];
  }

  // The points to ring and the shapes to draw, for the answer on show.
  marked() {
    return this.#current === POINT ? this.points.slice(-1) : [];
  }

  // Shapes made for another run would point at centres, or even points, that are gone.
  layers() {
    return this.#layersRun === this.run.id ? this.#layers.map(shapesOf) : [];
  }

  // Called after each drawing. It asks again if the answer on show is out of date.
  // `width()` is the player's, which costs a layout to find.
  follow(/** @type {() => number} */ width) {
    if (this.#current === STEPS || !this.question) return;
    const { timeline, id, words, theme } = this.run;
    const query = [["language", words.language]];
    if (this.#current === POINT)
      query.push(["step", `${timeline.index}`], ...this.points.map((at) => ["point", `${at}`]));
    const path = `${id}/${this.#current}`;
    const key = `${path} ${query} ${theme.background} ${width()}`;
    if (key === this.#asked?.key) return;
    // Steps can come faster than answers, so an answer about this very run is left to arrive.
    if (path === this.#asked?.path && this.#cancel) return;

    this.stop();
    this.#asked = { key, path };
    this.panel.ariaBusy = "true";
    this.#ask(this.question, id, query);
  }

  stop() {
    this.#cancel?.();
    this.#cancel = null;
  }

  /** @param {Question} question @param {string} runId @param {string[][]} query */
  #ask(question, runId, query) {
    let answered = false;
    const onAnswer = (/** @type {Reply} */ { answer, texts }) => {
      answered = true;
      this.#layersRun = runId;
      this.panel.ariaBusy = "false";
      this.#show(answer, texts);
    };
    this.#cancel = question(this.#current, query, onAnswer, () => {
      this.#cancel = null;
      this.panel.ariaBusy = "false";
      if (!answered) this.#show({ blocks: [{ says: [["player.no_answer"]], button: null }] });
      this.redraw();
    });
  }

  /** @param {Partial<Py.Answer>} answer @param {Py.Texts} texts */
  #show({ blocks = [], layers = [], progress = null }, texts = {}) {
    this.#progress.hidden = progress === null;
    this.#progress.value = progress ?? 0;
    this.#layers = layers;
    this.blocks.show(blocks, { ...this.run, words: this.run.words.with(texts) });
    this.redraw();
  }

  #open(/** @type {string} */ name) {
    if (name !== this.#current) {
      this.stop();
      this.#asked = null;
      this.#show({});
    }
    this.#current = name;
    for (const tab of this.#bar.children) tab.ariaSelected = String(tab.getAttribute("data-tab") === name);
    this.steps.hidden = name !== STEPS;
    this.panel.hidden = name === STEPS;
    this.#numberRow.hidden = name !== POINT;
  }

  #typePoint() {
    if (!this.#number.value) return this.clicked(null);
    const point = this.run.cloud.rows.indexOf(this.#number.valueAsNumber - 1);
    if (point >= 0) return this.clicked(point);
    this.#number.setCustomValidity(this.run.words.say("player.no_such_point"));
    this.#number.reportValidity();
  }
}
