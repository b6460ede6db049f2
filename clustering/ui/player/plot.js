// The plot: axes, the points and the shapes over them, drawn together.

import { Axes, MARGIN } from "./axes.js";
import { CloudLayer } from "./cloud.js";
import { element, iconButton, setName, setText } from "./dom.js";
import { layerMarkup, layerRows, numbersMarkup } from "./overlay.js";
import { Pointer } from "./pointer.js";

export class Plot {
  #points = new CloudLayer();
  #shapes = document.createElementNS("http://www.w3.org/2000/svg", "svg");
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
    this.area = element("div", { class: "area" }, this.#points.canvas, this.#shapes);
    this.area.style.inset = `${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
    const zoom = element("div", { class: "zoom" }, ...this.buttons);
    this.node = element("div", { class: "plot" }, this.axes.node, this.area, ...this.#titles, zoom);
    this.pointer = new Pointer(this, player);
  }

  label(titles, words) {
    for (const [axis, node] of this.#titles.entries()) setText(node, titles[axis]);
    for (const button of this.buttons) setName(button, words.say(`player.${button.dataset.icon}`));
    this.#points.canvas.ariaLabel = words.say("player.plot", { count: this.player.cloud.rows.length });
  }

  fit() {
    this.axes.show(this.player.cloud.box, this.player.theme);
  }

  draw(from, glide) {
    const { cloud, timeline, theme } = this.player;
    const { view } = this.axes;
    if (!this.#placed) this.#points.place(cloud, view);
    this.#placed = true;
    this.#points.draw(timeline, theme);

    const color = (cluster) => theme.palette[timeline.scene.colors[cluster]] ?? theme.ink;
    const pen = { view, cloud, color, radius: this.#points.radius };
    const layers = timeline.scene.layers.filter((layer) => layer.kind !== "tooltips");
    const markup = [
      ...layers.map((layer) => {
        const rows = this.pointer.draggedRows(layer) ?? layerRows(timeline, layer, from, glide);
        return layerMarkup(layer, rows, pen);
      }),
      cloud.numbered ? numbersMarkup(pen) : "",
      ...this.pointer.layers().map(([layer, rows]) => layerMarkup(layer, rows, pen)),
    ].join("");
    if (markup !== this.markup) this.#shapes.innerHTML = this.markup = markup;
    this.pointer.showTooltip();
  }
}
