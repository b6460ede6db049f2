// What the pointer does on the plot, besides Plotly's zoom and pan: hover, pick, and drag a marker.

import { element, setText } from "../dom.js";
import { formatDate } from "../run/words.js";

const GRAB_PIXELS = 14;
const CLICK_PIXELS = 4;

export class Pointer {
  tooltip = element("div", { class: "tooltip", role: "tooltip", hidden: "" });
  /** @type {Run} */ run;
  /** @type {number | null} */ hovered = null;
  /** @type {XY | null} */ #at = null; // pixels within the plot area
  /** @type {{ name: string, rows: Rows, index: number, from: XY, moved: boolean } | null} */ #drag = null;
  #isDrawing = false;

  /** @param {Axes} axes @param {HTMLElement} area @param {Drawing} drawing @param {PlotEvents} events */
  constructor(axes, area, drawing, events) {
    this.axes = axes;
    this.area = area;
    this.drawing = drawing;
    this.events = events;
    const surface = axes.node;
    surface.addEventListener("pointerdown", (event) => this.#press(event), true);
    surface.addEventListener("touchstart", (event) => this.isHolding && event.stopPropagation(), true);
    surface.addEventListener("pointermove", (event) => this.moveTo(this.#position(event)));
    surface.addEventListener("pointerleave", () => this.hover(null));
    surface.addEventListener("wheel", () => (this.hovered = null), { passive: true, capture: true });
    surface.addEventListener("lostpointercapture", () => this.drop());
  }

  // Where the pointer is in the data, or null.
  place() {
    return this.#at && this.axes.view.toData(this.#at);
  }

  /** A layer's rows, as the pointer has them. @param {Py.Layer} layer @param {Rows} rows */
  adjust(layer, rows) {
    if (this.#drag?.moved && layer.sets === this.#drag.name) return this.#drag.rows;
    if (!layer.follows_pointer) return rows;
    const place = this.place();
    return place && !this.drawing.tool ? rows.map((row) => [...place, ...row.slice(2)]) : [];
  }

  showTooltip() {
    const { cloud, timeline, words } = this.run;
    const point = this.hovered;
    this.tooltip.hidden = point === null || point >= cloud.rows.length;
    if (point === null || this.tooltip.hidden) return;

    const [cluster, look] = [timeline.clusterOf(point), timeline.lookOf(point)];
    const place = [...cloud.xy.subarray(2 * point, 2 * point + 2)];
    const name = timeline.scene.classNames[cluster];
    const group = name === undefined ? words.say("player.cluster", { cluster }) : words.say("player.class", { name });
    const lines = [
      `${words.say("player.point", { number: cloud.rows[point] + 1 })}  ${inTableUnits(cloud, place)}`,
      cloud.names?.[point],
      [cluster >= 0 && group, look.name && words.say(look.name)].filter(Boolean).join(" · "),
    ];
    for (const layer of timeline.scene.layers.filter(({ kind }) => kind === "tooltips")) {
      const [start, end] = timeline.span(layer);
      if (end > start && layer.name) lines.push(words.say(layer.name, { value: layer.rows[start + point] }));
    }
    setText(this.tooltip, lines.filter(Boolean).join("\n"));

    const { view } = this.axes;
    const [x, y] = view.toScreen(place[0], place[1]);
    const { offsetLeft, offsetTop } = this.area;
    Object.assign(this.tooltip.style, {
      left: `${offsetLeft + x}px`,
      top: `${offsetTop + y}px`,
      translate: `${x > view.width / 2 ? "calc(-100% - 12px)" : "12px"} ${y > 70 ? "calc(-100% - 12px)" : "12px"}`,
    });
  }

  #position(/** @type {PointerEvent} */ event) {
    const { left, top, width, height } = this.area.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    return this.isHolding || (x >= 0 && x <= width && y >= 0 && y <= height) ? [x, y] : null;
  }

  // Rounded to what a pixel can tell apart, to keep links short.
  #rounded(/** @type {XY} */ at) {
    const { view } = this.axes;
    const decimals = Math.min(Math.max(Math.ceil(Math.log10(view.scale)), 0), 100);
    return view.toData(at).map((value) => Number(value.toFixed(decimals)));
  }

  // The index of the place within grabbing distance that is nearest, or null. `xy` is flat.
  /** @param {XY} at @param {ArrayLike<number>} xy */
  #nearest(at, xy = this.run.cloud.xy) {
    const { view } = this.axes;
    const [x, y] = view.toData(at);
    let [nearest, least] = [-1, (GRAB_PIXELS / view.scale) ** 2];
    for (let index = 0; index < xy.length; index += 2) {
      const distance = (xy[index] - x) ** 2 + (xy[index + 1] - y) ** 2;
      if (distance < least) [nearest, least] = [index / 2, distance];
    }
    return nearest < 0 ? null : nearest;
  }

  #markerAt(/** @type {XY | null} */ at) {
    const { timeline } = this.run;
    const layer = timeline.scene.layers.find(({ sets }) => sets);
    if (!at || !layer?.sets || this.drawing.tool || !this.events.mayDragMarkers()) return null;
    const rows = timeline.rowsOf(layer);
    const xy = rows.flatMap((row) => row.slice(0, 2));
    const index = this.#nearest(at, xy);
    return index === null ? null : { name: layer.sets, rows, index };
  }

  hover(/** @type {XY | null} */ at) {
    const marker = this.#markerAt(at);
    this.#at = at;
    const seeksPoint = !this.#isDrawing && [null, "move"].includes(this.drawing.tool);
    this.hovered = at && seeksPoint ? this.#nearest(at) : null;
    this.axes.node.classList.toggle("can-grab", Boolean(marker));
    this.events.redraw();
  }

  #press(/** @type {PointerEvent} */ event) {
    const at = this.#position(event);
    if (!at || event.button !== 0) return;
    if (this.#grab(at)) {
      event.preventDefault(); // so that Plotly does not pan
      this.axes.node.setPointerCapture(event.pointerId);
      return;
    }
    // Plotly covers the page while a button is down, so the release is heard on the window.
    const release = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      if (Math.hypot(clientX - event.clientX, clientY - event.clientY) <= CLICK_PIXELS) this.#click(at);
    };
    window.addEventListener("pointerup", release, { once: true });
  }

  get isHolding() {
    return Boolean(this.#drag || this.#isDrawing);
  }

  // Take hold of a marker, or begin a stroke. Whether there was either to do.
  #grab(/** @type {XY} */ at) {
    const marker = this.#markerAt(at);
    this.#drag = marker && { ...marker, from: at, moved: false };
    this.#isDrawing = this.drawing.begin(this.axes.view.toData(at), this.#nearest(at));
    return this.isHolding;
  }

  // What the Enter key does at the crosshair.
  enter(/** @type {XY} */ at) {
    if (this.isHolding) this.drop();
    else if (!this.#grab(at)) this.#click(at);
    else if (this.drawing.tool === "point") this.drop();
  }

  #click(/** @type {XY} */ at) {
    this.events.onClick(this.#rounded(at), this.#nearest(at));
  }

  moveTo(/** @type {XY | null} */ at) {
    const drag = this.#drag;
    if (at && this.#isDrawing) this.drawing.extend(this.axes.view.toData(at));
    if (!drag || !at) return this.hover(at);
    drag.moved ||= Math.hypot(at[0] - drag.from[0], at[1] - drag.from[1]) > CLICK_PIXELS;
    if (!drag.moved) return;
    drag.rows[drag.index].splice(0, 2, ...this.#rounded(at));
    this.#report(drag, true);
  }

  drop() {
    if (this.#drag?.moved) this.#report(this.#drag, false);
    else if (this.#drag) this.events.onMarkerClick(this.#nearest(this.#drag.from));
    this.#drag = null;
    this.#isDrawing = false;
    this.drawing.end();
  }

  /** @param {{ name: string, rows: Rows }} drag @param {boolean} dragging */
  #report({ name, rows }, dragging) {
    const places = rows.map(([x, y]) => [x, y]);
    this.events.onMarkerDrag(name, places, dragging);
    this.events.redraw();
  }
}

// A place as the table has it. A PCA view has no such pair of values.
/** @param {Py.PackedCloud} cloud @param {XY} place */
function inTableUnits({ isFlat, scaling, dates }, place) {
  if (!isFlat) return "";
  const values = place.map((value, axis) => {
    const unscaled = scaling ? Number((value * scaling[1][axis] + scaling[0][axis]).toFixed(9)) : value;
    return dates[axis] ? formatDate(unscaled) : unscaled;
  });
  return `(${values.join(", ")})`;
}
