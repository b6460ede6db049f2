// A second player, off screen and in the shape of a slide, to take pictures of.
// So a picture is the same from a phone as from a projector, and the player on screen stays free.

import { element } from "./dom.js";
import { Player } from "./player.js";
import { stilled } from "./still.js";
import { pointsAsSvg } from "./svg_points.js";
import { snapshot } from "./svg_snapshot.js";

export class Slide {
  #holder = element("div", { class: "slide", inert: "" });
  #player = new Player(this.#holder);
  #original;

  // What `use` makes of a slide that shows this step of the player's run.
  static async of(player, step, use) {
    const slide = new Slide(player);
    try {
      await slide.#prepare(step);
      return await use(slide);
    } finally {
      slide.#player.remove();
      slide.#holder.remove();
    }
  }

  constructor(original) {
    this.#original = original;
    this.#player.takesKeys = false;
    delete this.#player.root.dataset.testid;
    original.root.after(this.#holder);
  }

  async goTo(step) {
    const { transport, plot } = this.#player;
    const height = plot.node.clientHeight;
    transport.goTo(step, 0);
    await this.#drawn();
    if (plot.node.clientHeight !== height) await this.#drawn(); // a long sentence took some of its room
  }

  // Up to `mostVectorPoints` in view are shapes. More are one image.
  svg(mostVectorPoints) {
    const player = this.#player;
    return snapshot(player.root, (canvas) => canvas.matches(".cloud") && pointsAsSvg(player, mostVectorPoints));
  }

  async png(mostVectorPoints, scale) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(this.svg(mostVectorPoints))}`;
    await image.decode();
    const canvas = element("canvas", { width: scale * image.width, height: scale * image.height });
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  async #prepare(step) {
    const [player, original] = [this.#player, this.#original];
    player.show(stilled({ ...original.message, controls: [] }), true);
    player.narration.summary.before(element("b", { class: "title" }, player.words.own("title")));
    await this.goTo(step);

    // A picture cannot scroll, so it grows to hold its table.
    const table = player.root.querySelector(".aside .table:not([hidden])");
    if (table) {
      const { root } = player;
      root.style.width = `${(root.clientWidth * table.scrollWidth) / table.clientWidth}px`;
      root.style.height = `${root.clientHeight + table.scrollHeight - table.clientHeight}px`;
    }
    await this.#drawn();
    await this.#drawn(); // the player hears of a new size only after a frame

    const [axes, zoomed] = [player.plot.axes, original.plot.axes];
    if (zoomed.held) {
      axes.match(zoomed);
      axes.zoom(Math.min(axes.view.width / zoomed.view.width, axes.view.height / zoomed.view.height));
      await this.#drawn();
    }
  }

  #drawn() {
    return new Promise((resolve) => {
      this.#player.onDraw = resolve;
      this.#player.redraw();
    });
  }
}
