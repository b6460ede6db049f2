// Pictures and swatches that follow the step, in place of the plot. figures.py describes them.

import { element, setStyle, setText } from "../dom.js";
import { route } from "../server/routes.js";

const RETRY_MS = 2000;

export class Figures {
  node = element("div", { class: "figures", hidden: "" });
  /** @type {FigureView[]} */ #views = [];

  /** @param {Py.PackedFigure[]} figures @param {Words} words */
  show(figures, words) {
    this.node.hidden = !figures.length;
    // Views outlive a run, so that the old picture stays until the new one is ready.
    if (figures.length !== this.#views.length) {
      this.#views = figures.map(() => new FigureView());
      this.node.replaceChildren(...this.#views.map(({ node }) => node));
    }
    for (const [index, figure] of figures.entries()) this.#views[index].show(figure, words);
    const isTall = figures.some(({ is_main, size }) => is_main && size && size[0] < 1.1 * size[1]);
    this.node.classList.toggle("tall", isTall);
  }

  /** @param {number} frame @param {number} glideMs */
  follow(frame, glideMs) {
    for (const view of this.#views) view.follow(frame, glideMs);
  }
}

class FigureView {
  #title = element("b");
  #note = element("span");
  #canvas = element("canvas", { role: "img" });
  #swatches = element("div", { class: "chips" });
  #sheet = element("div", { class: "sheet" }, this.#canvas, this.#swatches);
  node = element(
    "figure",
    { "aria-busy": false },
    element("figcaption", {}, this.#title, this.#note),
    element("div", { class: "holder" }, this.#sheet),
  );
  /** @type {Py.PackedFigure} */ figure;
  /** @type {Words} */ words;
  /** @type {Py.Shot | null} */ #shot = null;
  /** @type {string | null} */ #drawnId = null;
  #isLoading = false;

  /** @param {Py.PackedFigure} figure @param {Words} words */
  show(figure, words) {
    [this.figure, this.words] = [figure, words];
    this.#shot = null;
    setText(this.#title, words.of(figure.title));
    this.#canvas.ariaLabel = this.#title.textContent;
    this.#canvas.hidden = !figure.size;
    this.node.classList.toggle("main", figure.is_main);
    this.#sheet.classList.toggle("sized", Boolean(figure.size));
    if (figure.size) setStyle(this.#sheet, "--aspect", figure.size[0] / figure.size[1]);
  }

  /** @param {number} frame @param {number} glideMs */
  follow(frame, glideMs) {
    const shot = this.figure.shots[Math.min(frame, this.figure.shots.length - 1)];
    if (shot === this.#shot) return;
    this.#shot = shot;
    this.#showNote();
    setStyle(this.#swatches, "--glide", `${glideMs}ms`);
    this.#showSwatches(shot);
    this.#catchUp();
  }

  #showSwatches(/** @type {Py.Shot} */ { swatches, places }) {
    const [chips, count] = [this.#swatches.children, (swatches?.length ?? 0) / 3];
    while (chips.length > count) this.#swatches.lastChild?.remove();
    while (chips.length < count) this.#swatches.append(element("i"));
    this.#swatches.classList.toggle("pinned", Boolean(places));
    // Sized for the end of the run, so that they do not shrink as more arrive.
    const most = (this.figure.shots.at(-1)?.swatches?.length ?? 3) / 3;
    setStyle(this.#swatches, "--count", most);
    setStyle(this.#swatches, "--columns", Math.min(most, Math.max(8, Math.ceil(2 * Math.sqrt(most)))));
    const percent = (/** @type {number} */ place) => `${(100 * place) / this.figure.placeUnits}%`;
    for (const [index, chip] of this.#swatches.querySelectorAll("i").entries()) {
      const levels = Array.from(swatches?.subarray(3 * index, 3 * index + 3) ?? [], (level) => level.toString(16));
      chip.title = `#${levels.map((level) => level.padStart(2, "0")).join("")}`;
      chip.style.background = chip.title;
      if (places) Object.assign(chip.style, { left: percent(places[2 * index]), top: percent(places[2 * index + 1]) });
    }
  }

  // One picture is on its way at a time, and the latest step wins.
  async #catchUp() {
    if (this.#isLoading) return;
    [this.node.ariaBusy, this.#isLoading] = ["true", true];
    while (this.#shot && (this.#shot.picture?.id ?? null) !== this.#drawnId) {
      const { picture } = this.#shot;
      const bitmap = picture && (await bitmapOf(picture).catch(() => null));
      if (bitmap || !picture) {
        this.#drawnId = picture?.id ?? null;
        this.#draw(bitmap);
      } else if (picture.id === this.#shot?.picture?.id) {
        // The last picture stays until the server is back.
        setText(this.#note, this.words.say("player.no_answer"));
        setTimeout(() => this.node.isConnected && this.#catchUp(), RETRY_MS);
        break;
      }
      this.#showNote();
    }
    [this.node.ariaBusy, this.#isLoading] = ["false", false];
  }

  #showNote() {
    setText(this.#note, this.#shot?.note ? this.words.of(this.#shot.note) : "");
  }

  #draw(/** @type {ImageBitmap | null} */ bitmap) {
    Object.assign(this.#canvas, { width: bitmap?.width ?? 1, height: bitmap?.height ?? 1 });
    this.#canvas.classList.toggle("coarse", 2 * this.#canvas.width < this.#canvas.clientWidth);
    if (!bitmap) return;
    this.#canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
  }
}

async function bitmapOf(/** @type {Py.Picture} */ { id, png }) {
  const file = png ? new Blob([png]) : await (await fetch(route(`picture/${id}`))).blob();
  return createImageBitmap(file);
}
