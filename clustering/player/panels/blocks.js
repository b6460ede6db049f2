// The blocks of a tab's answer: notes, tables, charts and galleries. answers.py describes them.

import { purgeCharts } from "../plot/axes.js";
import { Chart } from "./chart.js";
import { element } from "../dom.js";
import { TablePanel } from "./table.js";
import { layerRows } from "../run/timeline.js";

// Each kind makes a `node` that lasts, and can `show` one block after another in it.
const KINDS = {
  says(player) {
    const node = element("p", { class: "note" });
    const show = ({ says, button }, words) => {
      node.replaceChildren(says.map((each) => words.of(each)).join(" "), " ");
      if (button)
        node.append(element("button", { type: "button", click: () => player.act(button[1]) }, words.of(button[0])));
    };
    return { node, show };
  },

  header(player) {
    const table = new TablePanel();
    return { node: table.node, show: (block, words) => table.show(block, words, player.colors, 0) };
  },

  chart(player) {
    const chart = new Chart(player);
    const show = (block, words) => {
      chart.node.style.height = `${1.35 * block.height}em`;
      chart.show(block.chart, words, block.picks);
      chart.follow(block.layers.map((layer) => [layer, layerRows(layer)]));
    };
    return { node: chart.node, show };
  },

  tiles(player) {
    const node = element("div", { class: "gallery" });
    const show = ({ xy, tiles }, words) =>
      node.replaceChildren(
        ...tiles.map(({ colors, caption, action, is_current: isCurrent }) =>
          element(
            "button",
            { type: "button", click: () => player.act(action), "aria-pressed": isCurrent },
            thumbnail(xy, colors, player.theme),
            words.of(caption),
          ),
        ),
      );
    return { node, show };
  },
};

export class Blocks {
  node = element("div", { class: "blocks" });
  #shown = [];

  constructor(player) {
    this.player = player;
  }

  // A block of the same kind in the same place is updated, so that a line being dragged on it lives on.
  show(blocks, words) {
    const kinds = blocks.map((block) => Object.keys(KINDS).find((kind) => kind in block));
    const same = this.#shown.findIndex(({ kind }, place) => kind !== kinds[place]);
    for (const { node } of same < 0 ? [] : this.#shown.splice(same)) {
      purgeCharts(node);
      node.remove();
    }
    for (const kind of kinds.slice(this.#shown.length)) {
      this.#shown.push({ kind, ...KINDS[kind](this.player) });
      this.node.append(this.#shown.at(-1).node);
    }
    for (const [place, block] of blocks.entries()) this.#shown[place].show(block, words);
  }
}

// A small picture of a clustering, with equal scales. `colors` are palette indices + 1, and 0 for noise.
function thumbnail(xy, colors, theme, width = 320, height = 200) {
  const canvas = element("canvas", { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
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
