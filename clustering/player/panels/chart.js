// The chart beside the plot. Plotly draws it once for each run; a dot and layers of shapes follow the step.

import { axisStyle, pageStyle } from "../plot/axes.js";
import { element, setText } from "../dom.js";
import { Overlay } from "../plot/overlay.js";

const MARGIN = { l: 48, r: 16, t: 8, b: 26 };

export class Chart {
  #title = element("div", { class: "caption", "aria-live": "polite" });
  #graph = element("div", { class: "graph" });
  #dot = element("div", { class: "cursor", hidden: "" });
  #handle = element("div", { class: "handle", "data-testid": "chart-handle" }, element("span"));
  #overlay = new Overlay();
  #body = element("div", { class: "chart-body" }, this.#graph, this.#overlay.node, this.#dot, this.#handle);
  node = element("div", { class: "chart" }, this.#title, this.#body);
  picks = [];
  #drawn = null;
  #draggedY = null;
  #keyed = 0; // the pick that the arrow keys have reached

  constructor(player) {
    this.player = player;
    this.#handle.style.inset = `0 ${MARGIN.r}px auto ${MARGIN.l}px`;
    this.#body.addEventListener("pointermove", (event) => this.#preview(this.#pickAt(event)));
    this.#body.addEventListener("pointerleave", () => this.#preview(null));
    this.#body.addEventListener("click", (event) => this.picks.length && player.act(this.#pickAt(event).action));
    this.#body.addEventListener("keydown", (event) => this.#press(event));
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

  show(chart, words, picks = []) {
    const { theme } = this.player;
    Object.assign(this, { chart, words, picks });
    this.node.classList.toggle("has-picks", picks.length > 0);
    this.#body.tabIndex = picks.length ? 0 : -1;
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
    // Plotly takes most of a frame even when nothing has changed, as when only a tree's cut has moved.
    const drawn = JSON.stringify([chart.traces, layout], (_key, value) => (value?.buffer ? value.join() : value));
    if (drawn !== this.#drawn) Plotly.react(this.#graph, chart.traces, layout, { staticPlot: true });
    this.#drawn = drawn;
  }

  // `layers` are [layer, rows], and `cursor` is a place for the dot.
  follow(layers, cursor = null) {
    if (!this.chart) return;
    const { words } = this;
    const { xaxis, yaxis } = this.#graph._fullLayout;
    const view = { toScreen: (x, y) => [MARGIN.l + xaxis.d2p(x), MARGIN.t + Math.max(yaxis.d2p(y), 0)] };
    this.#overlay.draw(layers, { view, words, colors: this.player.colors });
    this.view = view;
    this.#showDot(cursor);
    this.#placeHandle();
  }

  #showDot(place) {
    this.#dot.hidden = !place;
    if (place) this.#dot.style.translate = `${this.view.toScreen(...place).join("px ")}px`;
  }

  #pickAt({ clientX, clientY }) {
    const { left, top } = this.#body.getBoundingClientRect();
    // With one pick at each x, as on a curve, the pointer's height does not matter.
    const isCurve = new Set(this.picks.map(({ x }) => x)).size === this.picks.length;
    const away = (pick) => {
      const [x, y] = this.view.toScreen(pick.x, pick.y ?? 0);
      return Math.hypot(x + left - clientX, isCurve ? 0 : y + top - clientY);
    };
    return this.picks.reduce((best, pick) => (away(pick) < away(best) ? pick : best), this.picks[0]);
  }

  // Arrows move among the picks, which come row by row, and Enter applies one.
  #press(event) {
    const { picks } = this;
    const rowLength = new Set(picks.map(({ x }) => x)).size;
    const move = { ArrowRight: 1, ArrowLeft: -1, ArrowUp: rowLength, ArrowDown: -rowLength, Enter: 0 }[event.key];
    if (move === undefined || !picks.length) return;
    event.preventDefault();
    if (picks[this.#keyed + move]) this.#keyed += move;
    const pick = picks[this.#keyed] ?? picks[0];
    this.#preview(pick);
    if (event.key === "Enter") this.player.act(pick.action);
  }

  // The pick under the pointer is named in place of the title.
  #preview(pick) {
    if (!this.picks.length) return;
    setText(this.#title, this.words.of(pick?.label ?? this.chart.title));
    this.#showDot(pick && pick.y !== null && [pick.x, pick.y]);
  }

  #placeHandle() {
    const { words, view } = this;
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
    this.#placeHandle();
  }
}
