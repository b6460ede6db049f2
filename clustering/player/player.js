// Plays a run that Python has worked out. It knows drawing primitives, and no algorithm.

import { purgeCharts } from "./plot/axes.js";
import { Chart } from "./panels/chart.js";
import { Controls } from "./controls/controls.js";
import { element } from "./dom.js";
import { Drawing } from "./plot/drawing.js";
import { Figures } from "./panels/figures.js";
import { ClusterColors } from "./run/colors.js";
import { LessonBar } from "./teaching/lesson.js";
import { Listing } from "./panels/listing.js";
import { Menu } from "./exports/menu.js";
import { Narration } from "./panels/narration.js";
import { Notices } from "./panels/notices.js";
import { Plot } from "./plot/plot.js";
import { Predict } from "./teaching/predict.js";
import { Share } from "./teaching/share.js";
import { TablePanel } from "./panels/table.js";
import { Tabs } from "./panels/tabs.js";
import { readTheme } from "./run/theme.js";
import { Timeline } from "./run/timeline.js";
import { Transport } from "./controls/transport.js";
import { Words } from "./run/words.js";

export class Player {
  focusIsByKeyboard = false;
  takesKeys = true;
  marks = null; // points to ring at the last step
  onDraw = null;
  #aside = element("div", { class: "aside" });
  #side = element("div", { class: "side" });
  #listening = new AbortController();
  #nextDraw = null;
  byHand = false;
  #playsNext = false;
  #opened = null; // the id of the opening that was last obeyed
  isDragging = false;
  #viewName = null; // what the view on screen is saved under

  // `send` takes a request for other settings to whoever can compute the run, and `question` is for the tabs.
  // Only a player that has `savedViews` comes back to its view after a reload.
  constructor(parent, { send, question, savedViews } = {}) {
    Object.assign(this, { send, savedViews });
    this.drawing = new Drawing(this);
    this.plot = new Plot(this);
    this.menu = new Menu(this);
    this.listing = new Listing(this);
    this.transport = new Transport(this);
    this.controls = new Controls(this);
    this.narration = new Narration();
    this.chart = new Chart(this);
    this.table = new TablePanel();
    this.figures = new Figures();
    this.tabs = new Tabs(this, question);
    this.notices = new Notices(this);
    this.lessonBar = new LessonBar(this);
    this.share = new Share(this);
    this.transport.buttons.full_screen.before(...this.share.nodes);
    this.predict = new Predict(this, question);

    const { summary, legend, sentence, code } = this.narration;
    const picture = element("div", { class: "picture" }, this.plot.node, this.#aside, this.notices.node);
    picture.prepend(this.figures.node);
    this.tabs.steps.append(code);
    this.#side.append(this.controls.node, ...this.listing.nodes, ...this.tabs.nodes);
    const headline = element("div", { class: "headline" }, summary, legend, this.drawing.node);
    this.root = element(
      "div",
      { class: "player", "data-testid": "player" },
      this.lessonBar.node,
      element("div", { class: "stage" }, headline, this.notices.remarks, picture, sentence, this.transport.node),
      this.#side,
    );
    sentence.before(this.predict.node);
    this.transport.speed.before(this.predict.toggle);
    this.screen = this.root; // what goes full screen
    parent.append(this.root);

    const options = { signal: this.#listening.signal, capture: true };
    document.addEventListener("pointerdown", () => (this.focusIsByKeyboard = false), options);
    document.addEventListener("keyup", ({ key }) => (this.focusIsByKeyboard ||= key === "Tab"), options);
    const press = (event) => this.predict.press(event) || this.transport.press(event);
    document.addEventListener("keydown", (event) => this.takesKeys && press(event), options);
    this.resizing = new ResizeObserver((entries) => {
      if (!this.timeline || !this.root.isConnected) return;
      if (entries.some(({ target }) => target === this.plot.node)) this.plot.fit();
      this.#showChart();
    });
    this.resizing.observe(this.plot.node);
    this.resizing.observe(this.chart.node);
  }

  // Python leaves out a cloud or a scene that one of `players` has. Whether the message is now whole.
  complete(message, players) {
    const shown = this.message;
    const withSame = (id) => players.find((player) => player.message?.[id] === message[id])?.message;
    message.cloud ??= withSame("cloudId")?.cloud;
    // While the next run is worked out, the last is better to look at than bare points.
    if (message.progress && message.cloudId === shown?.cloudId && message.topic === shown.topic)
      Object.assign(message, { sceneId: shown.sceneId, colors: shown.colors });
    if (message.sceneId === shown?.sceneId) message.scene = shown.scene;
    else if (withSame("sceneId")) message.scene = { ...withSame("sceneId").scene }; // each has its own colours
    return message.cloud && message.scene;
  }

  show(message, isLatest) {
    const theme = readTheme(this.root, message.palettes);
    const newTheme = theme.background !== this.theme?.background;
    const newWords = message.language !== this.root.lang || message.topic !== this.words?.topic;
    const newCloud = message.cloudId !== this.message?.cloudId;
    const newFrame = message.frame !== this.message?.frame;
    const newScene = message.sceneId !== this.message?.sceneId;
    const newColors = String(message.colors) !== String(this.timeline?.scene.colors);
    message.scene.colors = message.colors;
    this.message = message;
    this.theme = theme;
    this.root.style.colorScheme = theme.dark ? "dark" : "light";
    this.words = new Words(message.texts, message.topic);
    if (newCloud) this.cloud = message.cloud;
    if (newScene) this.timeline = new Timeline(message.scene, this.cloud.rows.length);

    if (newWords) {
      this.root.lang = message.language;
      this.controls.build(message.controls, message.canReshuffle);
      this.transport.label();
      this.menu.label();
      this.tabs.build(message.tabs);
    }
    if (newCloud) {
      this.controls.stopPicking();
      this.byHand = false;
      this.tabs.clicked(null);
    }
    if (isLatest) this.controls.show(message.controls, message.limit);
    this.notices.show(message);
    this.root.classList.toggle("outdated", Boolean(message.progress?.seconds));
    if (newFrame) this.drawing.stop(); // a tool that stayed in hand would draw on the next data by accident
    this.drawing.show(message);
    this.lessonBar.show(message.lesson, isLatest);
    this.share.show(message, isLatest);
    this.listing.show(message.listing);
    this.plot.label(message.axes, this.words);
    if (newScene || newWords || newTheme || newColors) {
      this.colors = new ClusterColors(this.timeline.scene, theme);
      this.narration.show(this.timeline, this.words, theme, this.colors);
      this.table.forget();
      this.figures.show(this.timeline.scene.figures ?? [], this.words);
      this.#arrange(this.timeline.scene);
      this.#showChart();
    }
    if (newCloud || newFrame || newTheme) this.plot.fit(newFrame);
    // A slider shows the finished run. Things placed by hand stay under the hand, ready to play.
    if (newScene) this.transport.goTo(this.byHand ? (this.timeline.scene.editFrame ?? 0) : this.timeline.last, 0);
    if (message.progress) this.#viewName = null;
    else this.#begin(message, isLatest, newScene);
    this.redraw();
  }

  // What waits for the finished run: a link's step, predict mode, and playing.
  #begin({ opening, predict, lesson, sceneId, topic }, isLatest, newScene) {
    const name = [lesson ? "lessons" : topic, `${lesson?.name} ${lesson?.place} ${sceneId}`];
    const isNewLink = Boolean(opening) && opening.id !== this.#opened;
    const setsView = isNewLink && Boolean(opening.step !== null || opening.tab || opening.zoom);
    const saved = this.savedViews?.recall(name, { isNewScene: newScene, isNewLink, linkId: setsView && opening.id });
    if (saved) this.#open(saved);
    // A server that has restarted follows the address again, which must not cut into a run that is playing.
    else if (setsView || (isNewLink && newScene)) this.#open(opening);
    if (saved) this.predict.restore(saved.predict);
    this.#opened = opening?.id;
    this.#viewName = this.isDragging ? null : name;
    this.predict.show(predict);
    if (isLatest && lesson?.wantsView) this.send({ view: this.viewQuery() });
    if (isLatest && this.#playsNext) {
      this.#playsNext = false;
      this.transport.goTo(0);
      this.transport.play();
    }
  }

  // What the user is looking at, within the run.
  view() {
    // The step on screen says nothing about a run that is still being worked out.
    const step = this.message.progress ? null : this.timeline.index;
    return { step, ...this.tabs.state(), zoom: this.plot.axes.range };
  }

  // The same, as a link spells it. opening.py reads that.
  viewQuery() {
    const { tab, ...view } = this.view();
    const spelt = Object.entries({ ...view, tab: tab === "steps" ? null : tab }).map(([name, value]) => [
      name,
      String(value ?? ""),
    ]);
    return Object.fromEntries(spelt.filter(([, text]) => text));
  }

  act({ settings, plays }) {
    this.controls.stopPicking();
    this.ask({ settings });
    this.#playsNext = plays;
  }

  ask({ byHand = false, ...request }) {
    this.#playsNext = false;
    this.byHand = byHand;
    this.isDragging = Boolean(request.dragging);
    // A link's step is not meant for a run with other settings.
    if (request.settings || request.edits || request.reshuffle) this.#opened = this.message.opening?.id;
    this.send(request);
  }

  // However often this is called, the picture is drawn once in a frame.
  redraw() {
    this.#nextDraw ??= requestAnimationFrame((now) => this.#draw(now));
  }

  remove() {
    this.#listening.abort();
    this.savedViews?.close();
    this.resizing.disconnect();
    this.tabs.stop();
    this.menu.cancel();
    this.predict.stop();
    cancelAnimationFrame(this.#nextDraw);
    purgeCharts(this.root);
    this.root.remove();
  }

  // One panel can stand next to the plot, or in its place if there are no points to draw.
  #arrange({ chart, tables, tableShare, figures }) {
    this.root.classList.toggle("has-figures", Boolean(figures));
    const [near, far] = chart?.wide ? [this.chart, this.table] : [this.table, this.chart];
    if (near.node.parentNode !== this.#aside) {
      this.#aside.append(near.node);
      this.tabs.steps.append(far.node);
    }
    this.table.node.hidden = !tables.length;
    this.plot.node.hidden = !this.cloud.drawn;
    this.#aside.hidden = !chart?.wide && !tables.length;
    this.#aside.style.setProperty("--share", this.cloud.drawn ? tableShare : 1);
  }

  #open({ step, tab, points, zoom }) {
    this.byHand = false;
    this.transport.goTo(step ?? this.timeline.last, 0);
    if (tab || zoom) this.plot.axes.showRange(zoom);
    if (!tab) return;
    if (tab !== "steps") this.listing.close();
    this.tabs.restore(
      tab,
      points.filter((point) => point < this.cloud.rows.length),
    );
  }

  #publishState() {
    const { timeline, cloud, message } = this;
    Object.assign(this.root.dataset, {
      step: timeline.index,
      steps: timeline.last + 1,
      points: cloud.rows.length,
      clusters: message.colors.length,
      run: message.sceneId,
    });
  }

  #showChart() {
    this.chart.show(this.timeline.scene.chart, this.words);
    this.redraw();
  }

  #draw(now) {
    this.#nextDraw = null;
    const { timeline, transport } = this;
    const motion = transport.advance(now);
    this.predict.follow();
    if (this.cloud.drawn) this.plot.draw(motion);
    this.table.show(timeline.scene.tables[timeline.frame.table], this.words, this.colors, motion.duration);
    this.figures.follow(timeline.index, motion.duration);
    this.narration.follow(timeline, transport.playing);
    this.listing.follow(timeline.frame);
    const onChart = timeline.scene.layers.filter((layer) => layer.on_chart);
    this.chart.follow(
      onChart.map((layer) => [layer, timeline.rowsOf(layer, motion)]),
      timeline.frame.cursor,
    );
    this.tabs.follow();
    if (!this.message.progress || timeline.last) this.#publishState();
    if (this.#viewName)
      this.savedViews?.keep(this.#viewName, { ...this.view(), predict: this.predict.state(), linkId: this.#opened });
    this.onDraw?.(motion);
    if (transport.playing || motion.glide < 1) this.redraw();
  }
}
