// The chart beside the plot. Plotly draws it once for each run; a dot and layers of shapes follow the step.

import { element, setText } from "../dom.js";
import { axisStyle, pageStyle } from "../plot/axes.js";
import { Overlay } from "../plot/overlay.js";

const MARGIN = { l: 48, r: 16, t: 8, b: 26 };
const NO_POINTS = new Float64Array();

export class Chart {
  #title = element("div", { class: "caption", "aria-live": "polite" });
  #graph = /** @type {PlotlyNode} */ (element("div", { class: "graph" }));
  #dot = element("div", { class: "cursor", hidden: "" });
  #handleLabel = element("span");
  #handle = element("div", { class: "handle", "data-testid": "chart-handle" }, this.#handleLabel);
  #overlay = new Overlay();
  #body = element("div", { class: "chart-body" }, this.#graph, this.#overlay.node, this.#dot, this.#handle);
  node = element("div", { class: "chart" }, this.#title, this.#body);
  /** @type {Py.Chart | null} */ chart = null;
  /** @type {Py.Pick[]} */ picks = [];
  /** @type {Style} */ #style;
  /** @type {number | null} */ #draggedY = null;
  #drawn = "";
  #keyed = 0; // the pick that the arrow keys have reached

  constructor(/** @type {Actions} */ actions) {
    this.actions = actions;
    this.#handle.style.inset = `0 ${MARGIN.r}px auto ${MARGIN.l}px`;
    this.#body.addEventListener("pointermove", (event) => this.#preview(this.#pickAt(event)));
    this.#body.addEventListener("pointerleave", () => this.#preview(null));
    this.#body.addEventListener("click", (event) => this.picks.length && actions.act(this.#pickAt(event).action));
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
      this.#report(false);
      this.#draggedY = null;
    });
  }

  /** @param {Py.Chart | null} chart @param {Style} style @param {Py.Pick[]} picks */
  show(chart, style, picks = []) {
    const { words, theme } = style;
    [this.chart, this.#style, this.picks] = [chart, style, picks];
    this.node.classList.toggle("has-picks", picks.length > 0);
    this.#body.tabIndex = picks.length ? 0 : -1;
    this.node.hidden = !chart;
    if (!chart) return;
    setText(this.#title, words.of(chart.title));
    const axis = { ...axisStyle(theme), exponentformat: "SI", nticks: 6 };
    // The scale stands still under a dragged line, or the line would chase its own effect.
    const heldRange = this.#draggedY === null ? {} : { range: [...this.#graph._fullLayout.yaxis.range] };
    const layout = {
      ...pageStyle(theme),
      ...chart.layout,
      width: Math.max(this.#body.clientWidth, 100),
      height: Math.max(this.#body.clientHeight, 60),
      margin: { ...MARGIN, autoexpand: false },
      xaxis: Object.assign({}, axis, chart.layout.xaxis),
      yaxis: Object.assign({}, axis, chart.layout.yaxis, heldRange),
    };
    // Plotly is slow even when nothing has changed, as when only a tree's cut has moved.
    const drawn = JSON.stringify([chart.traces, layout], (_key, value) => (value?.buffer ? value.join() : value));
    if (drawn !== this.#drawn) Plotly.react(this.#graph, chart.traces, layout, { staticPlot: true });
    this.#drawn = drawn;
  }

  /** `cursor` is a place for the dot. @param {Shapes[]} layers @param {XY | null} cursor */
  follow(layers, cursor = null) {
    if (!this.chart) return;
    const view = { toScreen: this.#toScreen.bind(this), scale: 1 };
    this.#overlay.draw(layers, { ...this.#style, view, xy: NO_POINTS, radius: 0 });
    this.#showDot(cursor);
    this.#placeHandle();
  }

  /** @param {number} x @param {number} y */
  #toScreen(x, y) {
    const { xaxis, yaxis } = this.#graph._fullLayout;
    return [MARGIN.l + xaxis.d2p(x), MARGIN.t + Math.max(yaxis.d2p(y), 0)];
  }

  #showDot(/** @type {XY | null} */ place) {
    this.#dot.hidden = !place;
    if (place) this.#dot.style.translate = `${this.#toScreen(place[0], place[1]).join("px ")}px`;
  }

  #pickAt(/** @type {MouseEvent} */ { clientX, clientY }) {
    const { left, top } = this.#body.getBoundingClientRect();
    // With one pick at each x, as on a curve, the pointer's height does not matter.
    const isCurve = new Set(this.picks.map(({ x }) => x)).size === this.picks.length;
    const away = (/** @type {Py.Pick} */ pick) => {
      const [x, y] = this.#toScreen(pick.x, pick.y ?? 0);
      return Math.hypot(x + left - clientX, isCurve ? 0 : y + top - clientY);
    };
    return this.picks.reduce((best, pick) => (away(pick) < away(best) ? pick : best), this.picks[0]);
  }

  // Arrows move among the picks, which come row by row, and Enter applies one.
  #press(/** @type {KeyboardEvent} */ event) {
    const { picks } = this;
    const rowLength = new Set(picks.map(({ x }) => x)).size;
    const move = { ArrowRight: 1, ArrowLeft: -1, ArrowUp: rowLength, ArrowDown: -rowLength, Enter: 0 }[event.key];
    if (move === undefined || !picks.length) return;
    event.preventDefault();
    if (picks[this.#keyed + move]) this.#keyed += move;
    const pick = picks[this.#keyed] ?? picks[0];
    this.#preview(pick);
    if (event.key === "Enter") this.actions.act(pick.action);
  }

  // The pick under the pointer is named in place of the title.
  #preview(/** @type {Py.Pick | null} */ pick) {
    if (!this.picks.length || !this.chart) return;
    setText(this.#title, this.#style.words.of(pick?.label ?? this.chart.title));
    this.#showDot(pick && pick.y !== null ? [pick.x, pick.y] : null);
  }

  #placeHandle() {
    const handle = this.chart?.handle;
    this.#handle.hidden = !handle;
    if (!handle) return;
    setText(this.#handleLabel, this.#style.words.of(handle.label));
    this.#handle.style.translate = `0 ${this.#toScreen(0, this.#draggedY ?? handle.y)[1]}px`;
  }

  #report(/** @type {boolean} */ dragging) {
    const y = this.#draggedY;
    if (y === null || !this.chart?.handle) return;
    const { sets, stops } = this.chart.handle;
    const value = stops.length ? (stops.findLast(([height]) => height <= y) ?? stops[0])[1] : y.toPrecision(3);
    this.actions.ask({ settings: { [sets]: value } }, { dragging });
    this.#placeHandle();
  }
}
