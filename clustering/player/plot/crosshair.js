// The keyboard's pointer. Once Tab has reached the plot, arrows move it and Enter clicks, grabs or lets go.

import { element } from "../dom.js";
import { MARGIN } from "./axes.js";

const STRIDE_PIXELS = 12;
/** @type {Record<string, XY>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Crosshair {
  node = element("div", { class: "crosshair", hidden: "" });
  /** @type {XY} */ #at = [];

  /** @param {Axes} axes @param {import("./pointer.js").Pointer} pointer */
  constructor(axes, pointer) {
    this.axes = axes;
    this.pointer = pointer;
    Object.assign(axes.node, { tabIndex: 0, role: "application" });
    axes.node.addEventListener("keydown", (event) => this.#press(event));
    axes.node.addEventListener("keyup", ({ key }) => key === "Tab" && this.#move([0, 0], 0));
    axes.node.addEventListener("blur", () => {
      if (this.node.hidden) return;
      this.node.hidden = true;
      pointer.drop();
      pointer.hover(null);
    });
  }

  #press(/** @type {KeyboardEvent} */ event) {
    if (this.node.hidden || !(event.key in MOVES || event.key === "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter") this.pointer.enter(this.#at);
    else this.#move(MOVES[event.key], event.shiftKey ? 2 : STRIDE_PIXELS);
  }

  /** At an edge it stays, and the view moves instead. @param {XY} direction @param {number} stride */
  #move(direction, stride) {
    const { axes, pointer } = this;
    const size = [axes.view.width, axes.view.height];
    const wanted = size.map((side, axis) => (this.#at[axis] ?? side / 2) + direction[axis] * stride);
    this.#at = wanted.map((pixels, axis) => Math.min(Math.max(pixels, 0), size[axis]));
    if (String(wanted) !== String(this.#at)) axes.pan(4 * stride * direction[0], 4 * stride * direction[1]);
    this.node.hidden = false;
    this.node.style.translate = `${MARGIN.l + this.#at[0]}px ${MARGIN.t + this.#at[1]}px`;
    pointer.moveTo(this.#at);
  }
}
