// A second player, off screen and in the shape of a slide, to take pictures of.
// So a picture is the same from a phone as from a projector, and the player on screen stays free.

import { contextOf, element } from "../dom.js";
import { Player } from "../player.js";
import { readOnly } from "./read_only.js";
import { pointsAsSvg } from "./svg_points.js";
import { snapshot } from "./svg_snapshot.js";

/** @typedef {Pick<Player, "tabs" | "predict"> & { step: number, lesson?: Py.LessonPlace }} OnScreen */

export class Slide {
  #holder = element("div", { class: "slide", inert: "" });
  #player = new Player(this.#holder);

  // What `use` makes of a slide of a run, which takes its theme from the player that it stands `beside`.
  // With `onScreen` it shows that step, with what the tab and predict mode add and the lesson's text.
  /** @type {<T>(beside: Element, pane: Pane, zoom: Py.Zoom | null, onScreen: OnScreen | null,
   *   use: (slide: Slide) => T) => Promise<Awaited<T>>} */
  static async of(beside, pane, zoom, onScreen, use) {
    const slide = new Slide();
    slide.#player.takesKeys = false;
    delete slide.#player.root.dataset.testid;
    beside.after(slide.#holder);
    try {
      await slide.#prepare(pane, zoom, onScreen);
      return await use(slide);
    } finally {
      slide.#player.remove();
      slide.#holder.remove();
    }
  }

  async goTo(/** @type {number} */ step) {
    const { transport, plot } = this.#player;
    const height = plot.node.clientHeight;
    transport.goTo(step, 0);
    await this.#drawn();
    if (plot.node.clientHeight !== height) await this.#drawn(); // a long sentence took some of its room
  }

  // Up to `mostVectorPoints` in view are shapes. More are one image.
  svg(/** @type {number} */ mostVectorPoints) {
    const { root, run, plot } = this.#player;
    const points = () => pointsAsSvg(run, plot.axes.view, plot.pointRadius, mostVectorPoints);
    return snapshot(root, (canvas) => (canvas.matches(".cloud") ? points() : null));
  }

  /** @param {number} mostVectorPoints @param {number} scale @returns {Promise<Blob>} */
  async png(mostVectorPoints, scale) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(this.svg(mostVectorPoints))}`;
    await image.decode();
    const canvas = element("canvas", { width: scale * image.width, height: scale * image.height });
    contextOf(canvas).drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("No PNG")))));
  }

  /** @param {Pane} pane @param {Py.Zoom | null} zoom @param {OnScreen | null} onScreen */
  async #prepare(pane, zoom, onScreen) {
    const player = this.#player;
    const { root, lessonBar, predict } = player;
    player.show(readOnly({ ...pane, controls: [] }), true);
    const { words, timeline } = player.run;
    const title = element("b", { class: "title" }, words.own("title"));
    if (onScreen) {
      lessonBar.show({ lesson: onScreen.lesson }, words, true);
      player.tabs.showAs(onScreen.tabs);
      predict.showAs(onScreen.predict);
      root.style.height = `${root.clientHeight + lessonBar.node.offsetHeight + predict.node.offsetHeight}px`;
    }
    if (lessonBar.node.hidden) player.narration.summary.before(title); // a lesson's text starts with it
    await this.goTo(onScreen?.step ?? timeline.last);

    // A picture cannot scroll, so it grows to hold its table.
    const table = root.querySelector(".aside .table");
    if (table?.clientWidth) {
      root.style.width = `${(root.clientWidth * table.scrollWidth) / table.clientWidth}px`;
      root.style.height = `${root.clientHeight + table.scrollHeight - table.clientHeight}px`;
    }
    player.plot.axes.showRange(zoom);
    await this.#drawn();
    await this.#drawn(); // the player hears of a new size only after a repaint
  }

  #drawn() {
    return new Promise((resolve) => {
      this.#player.onDraw = resolve;
      this.#player.redraw();
    });
  }
}
