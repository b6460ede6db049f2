// The keyboard's pointer. Once Tab has reached the plot, arrows move it and Enter clicks, grabs or lets go.

import { element } from "../dom.js";

const STRIDE_PIXELS = 12;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Crosshair {
  #mark = element("div", { class: "crosshair", hidden: "" });
  #at = null;

  constructor(plot) {
    this.plot = plot;
    const surface = plot.axes.node;
    Object.assign(surface, { tabIndex: 0, role: "application" });
    plot.node.append(this.#mark);
    surface.addEventListener("keydown", (event) => this.#press(event));
    surface.addEventListener("keyup", ({ key }) => key === "Tab" && this.#move([0, 0], 0));
    surface.addEventListener("blur", () => {
      if (this.#mark.hidden) return;
      this.#mark.hidden = true;
      plot.pointer.drop();
      plot.pointer.moveTo(null);
    });
  }

  #press(event) {
    if (this.#mark.hidden || !(event.key in MOVES || event.key === "Enter")) return;
    event.preventDefault();
    const { pointer, player } = this.plot;
    if (event.key !== "Enter") this.#move(MOVES[event.key], event.shiftKey ? 2 : STRIDE_PIXELS);
    else if (pointer.isHolding) pointer.drop();
    else if (!pointer.grab(this.#at)) pointer.click(this.#at);
    else if (player.drawing.tool === "point") pointer.drop();
  }

  // At an edge it stays, and the view moves instead.
  #move(direction, stride) {
    const { axes, area, pointer } = this.plot;
    const size = [axes.view.width, axes.view.height];
    const wanted = size.map((side, axis) => (this.#at?.[axis] ?? side / 2) + direction[axis] * stride);
    this.#at = wanted.map((pixels, axis) => Math.min(Math.max(pixels, 0), size[axis]));
    if (String(wanted) !== String(this.#at)) axes.pan(...direction.map((sign) => 4 * sign * stride));
    this.#mark.hidden = false;
    this.#mark.style.translate = `${area.offsetLeft + this.#at[0]}px ${area.offsetTop + this.#at[1]}px`;
    pointer.moveTo(this.#at);
  }
}
