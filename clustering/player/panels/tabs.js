// The tabs under the settings. The first follows the step; Python answers the others once the plot is drawn.

import { Blocks } from "./blocks.js";
import { element, setText } from "../dom.js";
import { layerRows } from "../run/timeline.js";
import { Words } from "../run/words.js";

const STEPS = "steps";
const POINT = "point";

export class Tabs {
  points = []; // the last two that were clicked
  #current = STEPS;
  #bar = element("div", { class: "tabs", role: "tablist" });
  #progress = element("progress", { max: 1, hidden: "" });
  #number = element("input", { type: "number", min: 1, change: () => this.#typePoint() });
  #numberText = element("span");
  #numberRow = element("label", { class: "note", hidden: "" }, this.#numberText, this.#number);
  #layers = [];
  #layersRun = null;
  #asked = null;
  #cancel = null;

  // `question(tab, query, onAnswer, onEnd)` asks Python, and returns a function that cancels.
  constructor(player, question) {
    Object.assign(this, { player, question });
    this.blocks = new Blocks(player);
    this.steps = element("div", { class: "tab", role: "tabpanel" });
    this.panel = element(
      "div",
      { class: "tab", role: "tabpanel", hidden: "" },
      this.#progress,
      this.#numberRow,
      this.blocks.node,
    );
    this.nodes = [this.#bar, this.steps, this.panel];
    player.table.node.addEventListener("click", ({ target }) => {
      const row = target.closest("[data-point]");
      if (row) this.clicked(Number(row.dataset.point));
    });
  }

  build(names) {
    const { words } = this.player;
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
  clicked(point) {
    if (!this.names.includes(POINT)) return;
    this.points = point === null ? [] : [...this.points.filter((each) => each !== point), point].slice(-2);
    this.#number.value = point === null ? "" : this.player.cloud.rows[point] + 1;
    this.#number.setCustomValidity("");
    if (point !== null) this.#open(POINT);
    this.player.redraw();
  }

  state() {
    return { tab: this.#current, points: this.points };
  }

  restore(tab, points) {
    for (const point of [null, ...points]) this.clicked(point);
    this.#open(this.names.includes(tab) ? tab : STEPS);
  }

  // For a picture: marks on the plot what another player's tab marks.
  showAs(other) {
    [this.#current, this.points] = [other.#current, other.points];
    [this.#layers, this.#layersRun] = [other.#layers, other.#layersRun];
  }

  // The points to ring and the shapes to draw, for the answer on show.
  marked() {
    return this.#current === POINT ? this.points.slice(-1) : [];
  }

  // Shapes made for another run would point at centres, or even points, that are gone.
  layers() {
    if (this.#layersRun !== this.player.message.sceneId) return [];
    return this.#layers.map((layer) => [layer, layerRows(layer)]);
  }

  // Called after each drawing. It asks again if the answer on show is out of date.
  follow() {
    if (this.#current === STEPS || !this.question) return;
    const { timeline, message, root, theme } = this.player;
    const query = [["language", root.lang]];
    if (this.#current === POINT) query.push(["step", timeline.index], ...this.points.map((point) => ["point", point]));
    const path = `${message.sceneId}/${this.#current}`;
    const key = `${path} ${query} ${theme.background} ${this.player.root.clientWidth}`;
    if (key === this.#asked?.key) return;
    // Steps can come faster than answers, so an answer about this very run is left to arrive.
    if (path === this.#asked?.path && this.#cancel) return;

    this.stop();
    this.#asked = { key, path };
    this.panel.ariaBusy = true;
    this.#ask(message.sceneId, query);
  }

  stop() {
    this.#cancel?.();
    this.#cancel = null;
  }

  #ask(run, query) {
    let answered = false;
    const onAnswer = ({ answer, texts }) => {
      const { words } = this.player;
      answered = true;
      this.#layersRun = run;
      this.panel.ariaBusy = false;
      this.#show(answer, new Words({ ...words.texts, ...texts }, words.topic));
    };
    this.#cancel = this.question(this.#current, query, onAnswer, () => {
      this.#cancel = null;
      this.panel.ariaBusy = false;
      if (!answered) this.#show({ blocks: [{ says: [["player.no_answer", {}]] }] }, this.player.words);
      this.player.redraw();
    });
  }

  #show({ blocks, layers = [], progress = null }, words) {
    this.#progress.hidden = progress === null;
    this.#progress.value = progress ?? 0;
    this.#layers = layers;
    this.blocks.show(blocks, words);
    this.player.redraw();
  }

  #open(name) {
    if (name !== this.#current) {
      this.stop();
      this.#asked = null;
      this.#show({ blocks: [] });
    }
    this.#current = name;
    for (const tab of this.#bar.children) tab.ariaSelected = tab.dataset.tab === name;
    this.steps.hidden = name !== STEPS;
    this.panel.hidden = name === STEPS;
    this.#numberRow.hidden = name !== POINT;
  }

  #typePoint() {
    if (!this.#number.value) return this.clicked(null);
    const point = this.player.cloud.rows.indexOf(this.#number.valueAsNumber - 1);
    if (point >= 0) return this.clicked(point);
    this.#number.setCustomValidity(this.player.words.say("player.no_such_point"));
    this.#number.reportValidity();
  }
}
