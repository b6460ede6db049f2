// Plays a run that Python has worked out. It knows drawing primitives, and no algorithm.

import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { Narration } from "./narration.js";
import { Plot } from "./plot.js";
import { readTheme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";
import { Words } from "./words.js";

export class Player {
  focusIsByKeyboard = false;
  #problems = element("div", { class: "problems", role: "alert" });
  #instruction = element("div", { class: "instruction", role: "status" });
  #listening = new AbortController();
  #nextDraw = null;
  #byHand = false;

  // `send` takes a request for other settings to whoever can compute the run.
  constructor(parent, send) {
    this.send = send;
    this.plot = new Plot(this);
    this.transport = new Transport(this);
    this.controls = new Controls(this);
    this.narration = new Narration();
    this.chart = new Chart();

    const { summary, legend, sentence, code } = this.narration;
    this.plot.node.append(element("div", { class: "notes" }, this.#problems, this.#instruction));
    const headline = element("div", { class: "headline" }, summary, legend);
    this.root = element(
      "div",
      { class: "player", "data-testid": "player" },
      element("div", { class: "stage" }, headline, this.plot.node, sentence, this.transport.node),
      element("div", { class: "side" }, this.controls.node, code, this.chart.node),
    );
    parent.append(this.root);

    const options = { signal: this.#listening.signal, capture: true };
    document.addEventListener("pointerdown", () => (this.focusIsByKeyboard = false), options);
    document.addEventListener("keyup", ({ key }) => (this.focusIsByKeyboard ||= key === "Tab"), options);
    document.addEventListener("keydown", (event) => this.transport.press(event), options);
    this.resizing = new ResizeObserver((entries) => {
      if (!this.timeline) return;
      if (entries.some(({ target }) => target === this.plot.node)) this.plot.fit();
      this.#showChart();
    });
    this.resizing.observe(this.plot.node);
    this.resizing.observe(this.chart.node);
  }

  // `message.cloud` and `message.scene` may be left out when they have not changed.
  show(message, isLatest) {
    const theme = readTheme(this.root, message.palettes);
    const newTheme = theme.paper !== this.theme?.paper;
    const newLanguage = message.language !== this.root.lang;
    const newCloud = message.cloudId !== this.cloud?.id;
    const newScene = message.sceneId !== this.timeline?.scene.id;
    this.theme = theme;
    this.root.style.colorScheme = theme.dark ? "dark" : "light";
    this.words = new Words(message.texts, message.topic);
    if (newCloud) this.cloud = message.cloud;
    if (newScene) this.timeline = new Timeline(message.scene, this.cloud.rows.length);

    if (newLanguage) {
      this.root.lang = message.language;
      this.controls.build(message.controls, message.canReshuffle);
      this.transport.label();
    }
    if (newCloud) {
      this.controls.stopPicking();
      this.#byHand = false;
    }
    if (isLatest) this.controls.show(message.controls);
    setText(this.#problems, message.problems.join("\n"));
    this.plot.label(message.axes, this.words);
    if (newScene || newLanguage || newTheme) {
      this.narration.show(this.timeline, this.words, theme);
      this.#showChart();
    }
    if (newCloud || newTheme) this.plot.fit();
    // A slider shows the finished run. Things placed by hand stay under the hand, ready to play.
    if (newScene) this.transport.goTo(this.#byHand ? (this.timeline.scene.editFrame ?? 0) : this.timeline.last, 0);
    this.redraw();
  }

  ask({ byHand = false, ...request }) {
    this.#byHand = byHand;
    this.send(request);
  }

  instruct(text) {
    setText(this.#instruction, text ?? "");
    this.root.classList.toggle("picking", Boolean(text));
  }

  // However often this is called, the picture is drawn once in a frame.
  redraw() {
    this.#nextDraw ??= requestAnimationFrame((now) => this.#draw(now));
  }

  remove() {
    this.#listening.abort();
    this.resizing.disconnect();
    cancelAnimationFrame(this.#nextDraw);
    for (const graph of this.root.querySelectorAll(".js-plotly-plot")) Plotly.purge(graph);
    this.root.remove();
  }

  #showChart() {
    this.chart.show(this.timeline.scene.chart, this.words, this.theme);
    this.redraw();
  }

  #draw(now) {
    this.#nextDraw = null;
    const { timeline, transport } = this;
    const { from, glide } = transport.advance(now);
    this.plot.draw(from, glide);
    this.narration.follow(timeline, transport.playing);
    this.chart.follow(timeline.frame.cursor);
    Object.assign(this.root.dataset, {
      step: timeline.index,
      steps: timeline.last + 1,
      points: this.cloud.rows.length,
      clusters: timeline.scene.colors.length,
      run: timeline.scene.id,
    });
    if (transport.playing || glide < 1) this.redraw();
  }
}
