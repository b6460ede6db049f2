// The words around the plot: the step's sentence, the lit pseudocode, the legend and the result.

import { element, setText } from "./dom.js";
import { drawLook } from "./stamps.js";
import { formatNumber } from "./words.js";

export class Narration {
  sentence = element("p", { class: "sentence", "data-testid": "sentence" });
  code = element("ol", { class: "code" });
  legend = element("ul", { class: "legend" });
  summary = element("p", { class: "summary", "data-testid": "summary" });

  show({ scene, codes }, words, theme) {
    this.words = words;
    const parts = scene.summary.map((part) => element("span", {}, words.say(...part)));
    this.summary.replaceChildren(parts.length ? element("small", {}, words.say("player.result")) : "", ...parts);
    this.code.ariaLabel = words.say("player.pseudocode");
    const lines = words.own("code").split("\n");
    this.code.replaceChildren(
      ...lines.map((line) => element("li", { style: `--depth: ${line.search(/\S/) / 2}` }, line.trim())),
    );
    this.legend.replaceChildren();
    // Room for the largest count, so that the legend stands still during play.
    this.legend.style.setProperty("--count-width", `${formatNumber(codes.length).length}ch`);
    this.counts = scene.looks.map((look) => {
      if (!look.name) return null;
      const count = element("b");
      this.legend.append(element("li", {}, swatch(look, theme), words.say(look.name), count));
      return count;
    });
  }

  follow(timeline, playing) {
    const { says, lines } = timeline.frame;
    this.sentence.ariaLive = playing ? "off" : "polite";
    setText(this.sentence, says.map((sentence) => this.words.say(...sentence)).join(" "));
    [...this.code.children].forEach((line, index) => {
      const current = lines.includes(index) ? "step" : null;
      if (line.ariaCurrent !== current) line.ariaCurrent = current;
    });
    this.counts.forEach((count, look) => {
      if (!count) return;
      setText(count, formatNumber(timeline.lookCounts[look]));
      count.parentNode.classList.toggle("none", timeline.lookCounts[look] === 0);
    });
  }
}

function swatch(look, theme) {
  const canvas = element("canvas", { width: 36, height: 36 });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.translate(18, 18);
  drawLook(context, look, 10, look.opacity < 1 ? theme.grey : theme.palette[0], theme);
  return canvas;
}
