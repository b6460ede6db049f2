// The words around the plot: the step's sentence, the lit pseudocode, the legend and the result.

import { contextOf, element, setText } from "../dom.js";
import { marker } from "../plot/overlay.js";
import { drawLook } from "../plot/sprites.js";
import { formatNumber } from "../run/words.js";

const MOST_CLASSES_LISTED = 6;

export class Narration {
  sentence = element("p", { class: "sentence", "data-testid": "sentence" });
  code = element("ol", { class: "code" });
  legend = element("ul", { class: "legend" });
  summary = element("p", { class: "summary", "data-testid": "summary" });

  /** @type {Words} */ words;
  /** @type {(HTMLElement | null)[]} */ counts = [];

  /** @param {Timeline} timeline @param {Style} style */
  show({ scene, codes }, { words, theme, colors }) {
    this.words = words;
    const parts = scene.summary.map((part) => element("span", {}, words.of(part)));
    this.summary.replaceChildren(parts.length ? element("small", {}, words.say("player.result")) : "", ...parts);
    this.code.ariaLabel = words.say("player.pseudocode");
    const lines = words.own("code").split("\n");
    this.code.replaceChildren(
      ...lines.map((line) => element("li", { style: `--depth: ${line.search(/\S/) / 2}` }, line.trim())),
    );
    this.legend.replaceChildren();
    // Room for the largest count, so that the legend stands still during play.
    this.legend.style.setProperty("--count-width", `${formatNumber(codes.length).length}ch`);
    for (const [index, name] of scene.classNames.slice(0, MOST_CLASSES_LISTED).entries()) {
      this.legend.append(element("li", {}, swatch(scene.looks[0], colors.of(index), theme), element("span", {}, name)));
    }
    for (const { style, name } of scene.layers.filter((layer) => layer.kind === "markers")) {
      if (!name) continue;
      const icon = element("i");
      icon.innerHTML = `<svg viewBox="-14 -14 28 28" color="${theme.palette[0]}"><g class="${style}">${marker(style, "")}</g></svg>`;
      this.legend.append(element("li", {}, icon, words.say(name)));
    }
    this.counts = scene.looks.map((look) => {
      if (!look.name) return null;
      const count = element("b");
      this.legend.append(
        element(
          "li",
          {},
          swatch(look, look.opacity < 1 ? theme.grey : theme.palette[0], theme),
          words.say(look.name),
          count,
        ),
      );
      return count;
    });
  }

  /** @param {Timeline} timeline @param {boolean} playing */
  follow(timeline, playing) {
    const { says, lines } = timeline.frame;
    this.sentence.ariaLive = playing ? "off" : "polite";
    const sentences = says.map((sentence) => `${this.words.of(sentence)} `);
    if (sentences.join("") !== this.sentence.textContent) {
      this.sentence.replaceChildren(...sentences.map((sentence) => element("span", {}, sentence)));
    }
    [...this.code.children].forEach((line, index) => {
      const current = lines.includes(index) ? "step" : null;
      if (line.ariaCurrent !== current) line.ariaCurrent = current;
    });
    this.counts.forEach((count, look) => {
      if (!count) return;
      setText(count, formatNumber(timeline.lookCounts[look]));
      count.parentElement?.classList.toggle("none", timeline.lookCounts[look] === 0);
    });
  }
}

/** @param {PointLook} look @param {string} color @param {Theme} theme */
function swatch(look, color, theme) {
  const canvas = element("canvas", { width: 36, height: 36 });
  const context = contextOf(canvas);
  context.translate(18, 18);
  drawLook(context, look, 10, color, theme);
  return canvas;
}
