// The blocks of a tab's answer: notes, tables, charts and galleries. answers.py describes them.

import { contextOf, element } from "../dom.js";
import { purgeCharts } from "../plot/axes.js";
import { shapesOf } from "../run/timeline.js";
import { Chart } from "./chart.js";
import { TablePanel } from "./table.js";

// A block's kind is the field that only that kind has.
const KINDS = ["says", "header", "chart", "tiles"];

// A `node` that lasts, and can `show` one block after another of this one's kind.
/** @type {(block: Block, actions: Actions) => { node: HTMLElement, show(block: Block, style: Style): void }} */
function viewOf(block, actions) {
  if ("header" in block) {
    const table = new TablePanel();
    return { node: table.node, show: (/** @type {Py.Table} */ block, style) => table.show(block, style, 0) };
  }
  return "says" in block ? noteView(actions) : "chart" in block ? chartView(actions) : galleryView(actions);
}

function noteView(/** @type {Actions} */ { act }) {
  const node = element("p", { class: "note" });
  /** @param {Py.Note} note @param {Style} style */
  const show = ({ says, button }, { words }) => {
    node.replaceChildren(says.map((each) => words.of(each)).join(" "), " ");
    if (button) node.append(element("button", { type: "button", click: () => act(button[1]) }, words.of(button[0])));
  };
  return { node, show };
}

function chartView(/** @type {Actions} */ actions) {
  const chart = new Chart(actions);
  /** @param {Py.Figure} figure @param {Style} style */
  const show = (figure, style) => {
    chart.node.style.height = `${1.35 * figure.height}em`;
    chart.show(figure.chart, style, figure.picks);
    chart.follow(figure.layers.map(shapesOf));
  };
  return { node: chart.node, show };
}

function galleryView(/** @type {Actions} */ { act }) {
  const node = element("div", { class: "gallery" });
  /** @param {Py.Gallery} gallery @param {Style} style */
  const show = ({ xy, tiles }, { words, theme }) =>
    node.replaceChildren(
      ...tiles.map(({ colors, caption, action, is_current: isCurrent }) => {
        const attributes = { type: "button", click: () => act(action), "aria-pressed": isCurrent };
        return element("button", attributes, thumbnail(xy, colors, theme), words.of(caption));
      }),
    );
  return { node, show };
}

export class Blocks {
  node = element("div", { class: "blocks" });
  /** @type {({ kind?: string } & ReturnType<typeof viewOf>)[]} */ #shown = [];

  constructor(/** @type {Actions} */ actions) {
    this.actions = actions;
  }

  // A block of the same kind in the same place is updated, so that a line being dragged on it lives on.
  /** @param {Block[]} blocks @param {Style} style */
  show(blocks, style) {
    const kinds = blocks.map((block) => KINDS.find((kind) => kind in block));
    const same = this.#shown.findIndex(({ kind }, place) => kind !== kinds[place]);
    for (const { node } of same < 0 ? [] : this.#shown.splice(same)) {
      purgeCharts(node);
      node.remove();
    }
    for (const block of blocks.slice(this.#shown.length)) {
      const view = viewOf(block, this.actions);
      this.#shown.push({ kind: kinds[this.#shown.length], ...view });
      this.node.append(view.node);
    }
    for (const [place, block] of blocks.entries()) this.#shown[place].show(block, style);
  }
}

// A small picture of a clustering, with equal scales. `colors` are palette indices + 1, and 0 for noise.
/** @param {Py.Floats} xy @param {Py.Integers} colors @param {Theme} theme */
function thumbnail(xy, colors, theme, width = 320, height = 200) {
  const canvas = element("canvas", { width, height });
  const context = contextOf(canvas);
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    const values = xy.filter((_, index) => index % 2 === axis);
    return [Math.min(...values), Math.max(...values)];
  });
  const scale = Math.min((width - 16) / (right - left), (height - 16) / (top - bottom), 1e300);
  for (const [point, color] of colors.entries()) {
    const x = width / 2 + (xy[2 * point] - (left + right) / 2) * scale;
    const y = height / 2 - (xy[2 * point + 1] - (bottom + top) / 2) * scale;
    context.fillStyle = color ? theme.palette[color - 1] : theme.grey;
    context.beginPath();
    context.arc(x, y, (color ? 1 : 0.6) * (colors.length > 100 ? 2.6 : 5), 0, 2 * Math.PI);
    context.fill();
  }
  return canvas;
}
