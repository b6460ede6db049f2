// The plot: axes, the points and the shapes over them, drawn together.

import { element, iconButton, setName, setText } from "../dom.js";
import { Axes, MARGIN } from "./axes.js";
import { CloudLayer } from "./cloud.js";
import { Crosshair } from "./crosshair.js";
import { Overlay } from "./overlay.js";
import { Pointer } from "./pointer.js";

export class Plot {
  #points = new CloudLayer();
  #overlay = new Overlay();
  #titles = [element("div", { class: "axis-title x" }), element("div", { class: "axis-title y" })];
  #placed = false;
  /** @type {Run} */ #run;

  /** @param {Drawing} drawing @param {PlotEvents} events */
  constructor(drawing, events) {
    this.drawing = drawing;
    this.axes = new Axes(() => {
      this.#placed = false;
      events.redraw();
    });
    this.buttons = [
      iconButton("zoom_in", () => this.axes.zoom(1.5)),
      iconButton("zoom_out", () => this.axes.zoom(1 / 1.5)),
      iconButton("zoom_reset", () => this.axes.reset()),
    ];
    const area = element("div", { class: "area" }, this.#points.canvas, this.#overlay.node);
    area.style.inset = `${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
    const zoom = element("div", { class: "zoom" }, ...this.buttons);
    this.pointer = new Pointer(this.axes, area, drawing, events);
    const cursors = [this.pointer.tooltip, new Crosshair(this.axes, this.pointer).node];
    this.node = element("div", { class: "plot" }, this.axes.node, area, ...this.#titles, zoom, ...cursors);
  }

  get pointRadius() {
    return this.#points.radius;
  }

  /** @param {Run} run @param {string[]} titles */
  show(run, titles) {
    const { words, cloud } = run;
    this.#run = this.pointer.run = run;
    for (const [axis, node] of this.#titles.entries()) setText(node, titles[axis] ?? "");
    for (const button of this.buttons) setName(button, words.say(`player.${button.dataset.icon}`));
    this.axes.node.ariaLabel = words.say("player.crosshair");
    this.#points.canvas.ariaLabel = words.say("player.plot", { count: cloud.rows.length });
  }

  // The view holds still when points are drawn or erased, and starts afresh for `otherData`.
  fit(otherData = false) {
    const { cloud, theme } = this.#run;
    const isEdit = !otherData && cloud !== this.axes.cloud;
    if (otherData || isEdit) this.axes.held = isEdit && Boolean(this.drawing.tool || this.axes.held);
    this.axes.show(cloud, theme);
  }

  // Other shapes go `under` and `over` the run's own. A few `chosen` points get a ring, and many `marks` a thin one.
  /** @param {Motion} motion @param {Shapes[]} under @param {Shapes[]} over @param {number[]} chosen
   * @param {Py.Integers} [marks] */
  draw(motion, under, over, chosen, marks) {
    const { cloud, timeline, theme, colors, words } = this.#run;
    const { pointer } = this;
    const { view } = this.axes;
    if (!this.#placed) this.#points.place(cloud, view);
    this.#placed = true;
    if (this.drawing.showsClasses && cloud.classes) this.#drawByClass(cloud.classes, theme);
    else this.#points.draw(timeline, colors, theme, marks);

    /** @type {Shapes[]} */
    const own = timeline.scene.layers
      .filter((layer) => layer.kind !== "tooltips" && !layer.on_chart)
      .map((layer) => [layer, pointer.adjust(layer, timeline.rowsOf(layer, motion))]);
    const layers = [...under, ...own, ...over, this.drawing.brush(pointer.place())];
    if (cloud.numbered) layers.push(numbers(cloud));
    const ringed = pointer.hovered === null ? chosen : [...chosen, pointer.hovered];
    layers.push([{ kind: "spots", style: "halo" }, ringed.map((point) => [point])]);
    this.#overlay.draw(layers, { view, xy: cloud.xy, colors, words, radius: this.#points.radius });
    pointer.showTooltip();
  }

  // Plain dots in their classes' colours. `codes` are each point's class + 1.
  /** @param {Py.Integers} codes @param {Theme} theme */
  #drawByClass(codes, theme) {
    /** @type {Py.Look} */ const dot = { name: null, shape: "dot", scale: 1, opacity: 1, on_top: false };
    const points = { scene: { looks: [dot], looksPerCluster: 1 }, codes, lookCounts: Int32Array.of(1), version: 0 };
    const distinct = [theme.grey, ...theme.palette];
    this.#points.draw(points, { distinct, indexOf: Uint16Array.from(distinct.keys()) }, theme);
  }
}

/** @param {Py.PackedCloud} cloud @returns {Shapes} */
function numbers({ rows, xy }) {
  const words = Array.from(rows, (row) => row + 1);
  const places = words.map((_, point) => [xy[2 * point], xy[2 * point + 1], point, -1]);
  return [{ kind: "texts", style: "label beside", words }, places];
}
