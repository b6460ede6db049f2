// What the pointer does on the plot, besides Plotly's zoom and pan: hover, pick, and drag a marker.

import { element, setText } from "../dom.js";
import { formatDate } from "../run/words.js";

const GRAB_PIXELS = 14;
const CLICK_PIXELS = 4;

export class Pointer {
  #tooltip = element("div", { class: "tooltip", role: "tooltip", hidden: "" });
  #at = null; // pixels within the plot area
  #hovered = null;
  #drag = null;
  #drawing = false;

  constructor(plot, player) {
    Object.assign(this, { plot, player });
    const surface = plot.axes.node;
    plot.node.append(this.#tooltip);
    surface.addEventListener("pointerdown", (event) => this.#press(event), true);
    surface.addEventListener("touchstart", (event) => this.isHolding && event.stopPropagation(), true);
    surface.addEventListener("pointermove", (event) => this.moveTo(this.#position(event)));
    surface.addEventListener("pointerleave", () => this.#hover(null));
    surface.addEventListener("wheel", () => (this.#hovered = null), { passive: true, capture: true });
    surface.addEventListener("lostpointercapture", () => this.drop());
  }

  // Where the pointer is in the data, or null.
  place() {
    return this.#at && this.plot.axes.view.toData(...this.#at);
  }

  // The points to ring: those picked so far, and the one under the pointer.
  marked() {
    return [
      ...this.player.controls.pickedPoints(),
      ...this.player.tabs.marked(),
      ...(this.#hovered === null ? [] : [this.#hovered]),
    ];
  }

  // A layer's rows, as the pointer has them.
  adjust(layer, rows) {
    if (this.#drag?.moved && layer.sets === this.#drag.name) return this.#drag.rows;
    if (!layer.follows_pointer) return rows;
    return this.#at && !this.player.drawing.tool ? rows.map((row) => [...this.place(), ...row.slice(2)]) : [];
  }

  showTooltip() {
    const { cloud, timeline, words } = this.player;
    const point = this.#hovered;
    this.#tooltip.hidden = point === null || point >= cloud.rows.length;
    if (this.#tooltip.hidden) return;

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
      if (end > start) lines.push(words.say(layer.name, { value: layer.rows[start + point] }));
    }
    setText(this.#tooltip, lines.filter(Boolean).join("\n"));

    const { view } = this.plot.axes;
    const [x, y] = view.toScreen(...place);
    const { offsetLeft, offsetTop } = this.plot.area;
    Object.assign(this.#tooltip.style, {
      left: `${offsetLeft + x}px`,
      top: `${offsetTop + y}px`,
      translate: `${x > view.width / 2 ? "calc(-100% - 12px)" : "12px"} ${y > 70 ? "calc(-100% - 12px)" : "12px"}`,
    });
  }

  #position(event) {
    const { left, top, width, height } = this.plot.area.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    return this.isHolding || (x >= 0 && x <= width && y >= 0 && y <= height) ? [x, y] : null;
  }

  // Rounded to what a pixel can tell apart, to keep links short.
  #rounded(at) {
    const { view } = this.plot.axes;
    const decimals = Math.min(Math.max(Math.ceil(Math.log10(view.scale)), 0), 100);
    return view.toData(...at).map((value) => Number(value.toFixed(decimals)));
  }

  // The index of the place within grabbing distance that is nearest, or null. `xy` is flat.
  #nearest(at, xy) {
    const { view } = this.plot.axes;
    const [x, y] = view.toData(...at);
    let [nearest, least] = [null, (GRAB_PIXELS / view.scale) ** 2];
    for (let index = 0; index < xy.length; index += 2) {
      const distance = (xy[index] - x) ** 2 + (xy[index + 1] - y) ** 2;
      if (distance < least) [nearest, least] = [index / 2, distance];
    }
    return nearest;
  }

  #markerAt(at) {
    const { timeline } = this.player;
    const layer = timeline.scene.layers.find(({ sets }) => sets);
    if (!at || !layer || this.player.drawing.tool || this.player.controls.awaitsFirstPick()) return null;
    if (this.player.predict.isAsking) return null;
    const rows = timeline.rowsOf(layer);
    const index = this.#nearest(
      at,
      rows.flatMap((row) => row.slice(0, 2)),
    );
    return index === null ? null : { name: layer.sets, rows, index };
  }

  #hover(at) {
    const marker = this.#markerAt(at);
    this.#at = at;
    const seeksPoint = !this.#drawing && [null, "move"].includes(this.player.drawing.tool);
    this.#hovered = at && seeksPoint ? this.#nearest(at, this.player.cloud.xy) : null;
    this.plot.node.classList.toggle("can-grab", Boolean(marker));
    this.player.redraw();
  }

  #press(event) {
    const at = this.#position(event);
    if (!at || event.button !== 0) return;
    if (this.grab(at)) {
      event.preventDefault(); // so that Plotly does not pan
      this.plot.axes.node.setPointerCapture(event.pointerId);
      return;
    }
    // Plotly covers the page while a button is down, so the release is heard on the window.
    const release = ({ clientX, clientY }) => {
      if (Math.hypot(clientX - event.clientX, clientY - event.clientY) <= CLICK_PIXELS) this.click(at);
    };
    window.addEventListener("pointerup", release, { once: true });
  }

  get isHolding() {
    return Boolean(this.#drag || this.#drawing);
  }

  // Take hold of a marker, or begin a stroke. Whether there was either to do.
  grab(at) {
    const marker = this.#markerAt(at);
    this.#drag = marker && { ...marker, from: at, moved: false };
    this.#drawing = this.player.drawing.begin(
      this.plot.axes.view.toData(...at),
      this.#nearest(at, this.player.cloud.xy),
    );
    return this.isHolding;
  }

  click(at) {
    const point = this.#nearest(at, this.player.cloud.xy);
    if (this.player.predict.click(this.#rounded(at), point)) return;
    if (!this.player.controls.pick(this.#rounded(at), point)) this.player.tabs.clicked(point);
  }

  moveTo(at) {
    const drag = this.#drag;
    if (this.#drawing) this.player.drawing.extend(this.plot.axes.view.toData(...at));
    if (!drag) return this.#hover(at);
    drag.moved ||= Math.hypot(at[0] - drag.from[0], at[1] - drag.from[1]) > CLICK_PIXELS;
    if (!drag.moved) return;
    drag.rows[drag.index].splice(0, 2, ...this.#rounded(at));
    this.#report(true);
  }

  drop() {
    if (this.#drag?.moved) this.#report(false);
    else if (this.#drag) this.player.tabs.clicked(this.#nearest(this.#drag.from, this.player.cloud.xy));
    this.#drag = null;
    this.#drawing = false;
    this.player.drawing.end();
  }

  #report(dragging) {
    const { name, rows } = this.#drag;
    this.player.controls.setPicks(
      name,
      rows.map(([x, y]) => [x, y]),
      dragging,
    );
    this.player.redraw();
  }
}

// A place as the table has it. A PCA view has no such pair of values.
function inTableUnits({ isFlat, scaling, dates }, place) {
  if (!isFlat) return "";
  const values = place.map((value, axis) => {
    const unscaled = scaling ? Number((value * scaling[1][axis] + scaling[0][axis]).toFixed(9)) : value;
    return dates[axis] ? formatDate(unscaled) : unscaled;
  });
  return `(${values.join(", ")})`;
}
