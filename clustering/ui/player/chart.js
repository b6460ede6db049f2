// The chart beside the plot. Plotly draws it once for each run; a dot and layers of shapes follow the step.

import { axisStyle, pageStyle } from "./axes.js";
import { element, setText } from "./dom.js";
import { Overlay } from "./overlay.js";

const MARGIN = { l: 48, r: 16, t: 8, b: 26 };

export class Chart {
  #title = element("div", { class: "caption" });
  #graph = element("div", { class: "graph" });
  #dot = element("div", { class: "cursor", hidden: "" });
  #handle = element("div", { class: "handle", "data-testid": "chart-handle" }, element("span"));
  #overlay = new Overlay();
  #body = element("div", { class: "chart-body" }, this.#graph, this.#overlay.node, this.#dot, this.#handle);
  node = element("div", { class: "chart" }, this.#title, this.#body);
  #draggedY = null;

  constructor(player) {
    this.player = player;
    this.#handle.style.inset = `0 ${MARGIN.r}px auto ${MARGIN.l}px`;
    this.#handle.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      this.#handle.setPointerCapture(event.pointerId);
    });
    this.#handle.addEventListener("pointermove", (event) => {
      if (!this.#handle.hasPointerCapture(event.pointerId)) return;
      const { yaxis } = this.#graph._fullLayout;
      const pixels = event.clientY - this.#body.getBoundingClientRect().top - MARGIN.t;
      this.#draggedY = yaxis.p2d(Math.min(Math.max(pixels, 0), yaxis._length - 1));
      this.#report(true);
    });
    this.#handle.addEventListener("lostpointercapture", () => {
      if (this.#draggedY !== null) this.#report(false);
      this.#draggedY = null;
    });
  }

  show() {
    const { timeline, words, theme } = this.player;
    const { chart } = timeline.scene;
    this.chart = chart;
    this.node.hidden = !chart;
    if (!chart) return;
    setText(this.#title, words.of(chart.title));
    const axis = (settings) => ({ ...axisStyle(theme), exponentformat: "SI", nticks: 6, ...settings });
    // The scale stands still under a dragged line, or the line would chase its own effect.
    const heldRange = this.#draggedY === null ? {} : { range: [...this.#graph._fullLayout.yaxis.range] };
    const layout = {
      ...pageStyle(theme),
      ...chart.layout,
      width: Math.max(this.#body.clientWidth, 100),
      height: Math.max(this.#body.clientHeight, 60),
      margin: { ...MARGIN, autoexpand: false },
      xaxis: axis(chart.layout.xaxis),
      yaxis: axis({ ...chart.layout.yaxis, ...heldRange }),
    };
    Plotly.react(this.#graph, chart.traces, layout, { staticPlot: true });
  }

  follow(motion) {
    if (!this.chart) return;
    const { timeline, words, inks } = this.player;
    const { xaxis, yaxis } = this.#graph._fullLayout;
    const view = { toScreen: (x, y) => [MARGIN.l + xaxis.d2p(x), MARGIN.t + Math.max(yaxis.d2p(y), 0)] };
    const layers = timeline.scene.layers.filter((layer) => layer.on_chart);
    this.#overlay.draw(
      layers.map((layer) => [layer, timeline.rowsOf(layer, motion)]),
      { view, words, inks },
    );

    const { cursor } = timeline.frame;
    this.#dot.hidden = !cursor;
    if (cursor) this.#dot.style.translate = `${view.toScreen(...cursor).join("px ")}px`;
    const { handle } = this.chart;
    this.#handle.hidden = !handle;
    if (!handle) return;
    setText(this.#handle.firstChild, words.of(handle.label));
    this.#handle.style.translate = `0 ${view.toScreen(0, this.#draggedY ?? handle.y)[1]}px`;
  }

  #report(dragging) {
    const { sets, stops } = this.chart.handle;
    const y = this.#draggedY;
    const value = stops.length ? (stops.findLast(([height]) => height <= y) ?? stops[0])[1] : y.toPrecision(3);
    this.player.ask({ settings: { [sets]: value }, dragging });
    this.player.redraw();
  }
}
