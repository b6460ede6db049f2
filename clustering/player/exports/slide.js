// A second player, off screen and in the shape of a slide, to take pictures of.
// So a picture is the same from a phone as from a projector, and the player on screen stays free.

import { element } from "../dom.js";
import { Player } from "../player.js";
import { readOnly } from "./read_only.js";
import { pointsAsSvg } from "./svg_points.js";
import { snapshot } from "./svg_snapshot.js";

export class Slide {
  #holder = element("div", { class: "slide", inert: "" });
  #player = new Player(this.#holder);
  #original;

  // What `use` makes of a slide of the player's run. One that is `asOnScreen` shows the present step, with
  // what the tab and predict mode add to it and the lesson's text. Any other is for going through the steps.
  static async of(player, { asOnScreen }, use) {
    const slide = new Slide(player);
    try {
      await slide.#prepare(asOnScreen);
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

  async #prepare(asOnScreen) {
    const [player, original] = [this.#player, this.#original];
    const { root, lessonBar, predict } = player;
    player.show(readOnly({ ...original.message, controls: [] }), true);
    const title = element("b", { class: "title" }, player.words.own("title"));
    if (asOnScreen) {
      lessonBar.show(original.lessonBar.lesson, true);
      player.tabs.showAs(original.tabs);
      predict.showAs(original.predict);
      root.style.height = `${root.clientHeight + lessonBar.node.offsetHeight + predict.node.offsetHeight}px`;
    }
    if (lessonBar.node.hidden) player.narration.summary.before(title); // a lesson's text starts with it
    await this.goTo(asOnScreen ? original.timeline.index : original.timeline.last);

    // A picture cannot scroll, so it grows to hold its table.
    const table = root.querySelector(".aside .table");
    if (table?.clientWidth) {
      root.style.width = `${(root.clientWidth * table.scrollWidth) / table.clientWidth}px`;
      root.style.height = `${root.clientHeight + table.scrollHeight - table.clientHeight}px`;
    }
    player.plot.axes.showRange(original.plot.axes.range);
    await this.#drawn();
    await this.#drawn(); // the player hears of a new size only after a frame
  }

  #drawn() {
    return new Promise((resolve) => {
      this.#player.onDraw = resolve;
      this.#player.redraw();
    });
  }
}
