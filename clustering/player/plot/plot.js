// The plot: axes, the points and the shapes over them, drawn together.

import { Axes, MARGIN } from "./axes.js";
import { CloudLayer } from "./cloud.js";
import { Crosshair } from "./crosshair.js";
import { element, iconButton, setName, setText } from "../dom.js";
import { Overlay } from "./overlay.js";
import { Pointer } from "./pointer.js";

export class Plot {
  #points = new CloudLayer();
  #overlay = new Overlay();
  #titles = [element("div", { class: "axis-title x" }), element("div", { class: "axis-title y" })];
  #placed = false;

  constructor(player) {
    this.player = player;
    this.axes = new Axes(() => {
      this.#placed = false;
      player.redraw();
    });
    this.buttons = [
      iconButton("zoom_in", () => this.axes.zoom(1.5)),
      iconButton("zoom_out", () => this.axes.zoom(1 / 1.5)),
      iconButton("zoom_reset", () => this.axes.reset()),
    ];
    this.area = element("div", { class: "area" }, this.#points.canvas, this.#overlay.node);
    this.area.style.inset = `${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
    const zoom = element("div", { class: "zoom" }, ...this.buttons);
    this.node = element("div", { class: "plot" }, this.axes.node, this.area, ...this.#titles, zoom);
    this.pointer = new Pointer(this, player);
    this.crosshair = new Crosshair(this);
  }

  get pointRadius() {
    return this.#points.radius;
  }

  label(titles, words) {
    for (const [axis, node] of this.#titles.entries()) setText(node, titles[axis] ?? "");
    for (const button of this.buttons) setName(button, words.say(`player.${button.dataset.icon}`));
    this.axes.node.ariaLabel = words.say("player.crosshair");
    this.#points.canvas.ariaLabel = words.say("player.plot", { count: this.player.cloud.rows.length });
  }

  // The view holds still when points are drawn or erased, and starts afresh for `otherData`.
  fit(otherData = false) {
    const { cloud, theme } = this.player;
    const isEdit = !otherData && cloud !== this.axes.cloud;
    if (otherData || isEdit) this.axes.held = isEdit && Boolean(this.player.drawing.tool || this.axes.held);
    this.axes.show(cloud, theme);
  }

  draw(motion) {
    const { cloud, timeline, theme, colors, words } = this.player;
    const { view } = this.axes;
    if (!this.#placed) this.#points.place(cloud, view);
    this.#placed = true;
    const classes = this.player.drawing.classColors();
    if (classes) this.#points.draw(...this.#byClass(classes), theme);
    else this.#points.draw(timeline, colors, theme, timeline.index === timeline.last ? this.player.marks : null);

    const layers = timeline.scene.layers
      .filter((layer) => layer.kind !== "tooltips" && !layer.on_chart)
      .map((layer) => [layer, this.pointer.adjust(layer, timeline.rowsOf(layer, motion))]);
    const { predict, tabs } = this.player;
    if (predict.hidesAhead) layers.push(...predict.layers());
    else layers.unshift(...tabs.layers()); // underneath, so that centres keep their numbers
    layers.push(this.player.drawing.brush(this.pointer.place()));
    if (cloud.numbered) layers.push(numbers(cloud));
    layers.push([{ kind: "spots", style: "halo" }, this.pointer.marked().map((point) => [point])]);
    this.#overlay.draw(layers, { view, cloud, colors, words, radius: this.#points.radius });
    this.pointer.showTooltip();
  }

  // A stand-in for the timeline and its colors, with plain dots in their classes' colours.
  #byClass(classes) {
    const { theme } = this.player;
    const scene = { looks: [{ shape: "dot", scale: 1, opacity: 1, on_top: false }], looksPerCluster: 1 };
    const colors = [theme.grey, ...theme.palette];
    return [
      { scene, codes: classes, lookCounts: [1] },
      { colors, indexOf: Uint16Array.from(colors.keys()) },
    ];
  }
}

function numbers({ rows, xy }) {
  const layer = { kind: "texts", style: "label beside", words: Array.from(rows, (row) => row + 1) };
  return [layer, Array.from(rows, (_, point) => [xy[2 * point], xy[2 * point + 1], point, -1])];
}
