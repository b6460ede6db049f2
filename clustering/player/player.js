// Plays a run that Python has worked out. It knows drawing primitives, and no algorithm.
// The parts know nothing of it: this file tells them what to show, and joins them through callbacks.

import { Controls } from "./controls/controls.js";
import { shortcutFor, watchKeys } from "./controls/keys.js";
import { Transport } from "./controls/transport.js";
import { element, setStyle } from "./dom.js";
import { Menu } from "./exports/menu.js";
import { Chart } from "./panels/chart.js";
import { Figures } from "./panels/figures.js";
import { Listing } from "./panels/listing.js";
import { Narration } from "./panels/narration.js";
import { Notices } from "./panels/notices.js";
import { TablePanel } from "./panels/table.js";
import { Tabs } from "./panels/tabs.js";
import { purgeCharts } from "./plot/axes.js";
import { Drawing } from "./plot/drawing.js";
import { Plot } from "./plot/plot.js";
import { ClusterColors } from "./run/colors.js";
import { readTheme } from "./run/theme.js";
import { Timeline } from "./run/timeline.js";
import { Words } from "./run/words.js";
import { LessonBar } from "./teaching/lesson.js";
import { Predict } from "./teaching/predict.js";
import { Share } from "./teaching/share.js";

export class Player {
  /** @type {Pane} */ pane;
  /** @type {Run} */ run;
  /** @type {Py.Integers | undefined} */ marks; // points to ring at the last step
  /** @type {((motion: Motion) => void) | undefined} */ onDraw;
  takesKeys = true;
  byHand = false; // whether the last change came from things placed on the plot
  isDragging = false;
  #aside = element("div", { class: "aside" });
  #listening = new AbortController();
  #nextDraw = 0;
  #playsNext = false;
  /** @type {string | undefined} */ #opened; // the id of the opening that was last followed
  /** @type {string[] | null} */ #viewName = null; // what the view on screen is saved under

  // `send` takes a change to whoever can compute the run, and `question` is for the tabs.
  // Only a player that has `savedViews` comes back to its view after a reload.
  /** @param {Element} parent @param {{ send?: Ask, question?: Question, savedViews?: SavedViews }} host */
  constructor(parent, { send, question, savedViews } = {}) {
    this.send = send;
    this.savedViews = savedViews;
    /** @type {Actions} */
    this.actions = { ask: this.#ask.bind(this), act: this.#act.bind(this), redraw: this.redraw.bind(this) };
    const { ask, redraw } = this.actions;
    const scale = () => this.plot.axes.view.scale;
    const putToolsAway = () => {
      this.controls.stopPicking();
      this.drawing.stop();
    };

    this.controls = new Controls(ask, (instruction) => {
      this.notices.instruct(instruction);
      this.root.classList.toggle("picking", Boolean(instruction));
      if (!instruction) return;
      this.drawing.stop();
      this.transport.goTo(0);
    });
    this.drawing = new Drawing(this.actions, scale, (isDrawing) => {
      if (isDrawing) this.controls.stopPicking();
      this.root.classList.toggle("is-drawing", isDrawing);
    });
    this.plot = new Plot(this.drawing, {
      redraw,
      mayDragMarkers: () => !this.controls.awaitsFirstPick() && !this.predict.isAsking,
      onClick: (place, point) =>
        this.predict.click(place, point) || this.controls.pick(place, point) || this.tabs.clicked(point),
      onMarkerClick: (point) => this.tabs.clicked(point),
      onMarkerDrag: (setting, places, dragging) => this.controls.setPicks(setting, places, dragging),
    });
    this.transport = new Transport(redraw, (target) => this.predict.allow(target), putToolsAway);
    this.predict = new Predict(this.transport, question, redraw, scale, () => {
      putToolsAway();
      this.plot.node.scrollIntoView({ block: "nearest" }); // on a phone, Play is far below it
    });
    this.listing = new Listing((isOpen) => {
      this.root.classList.toggle("shows-listing", isOpen);
      redraw();
    });
    this.menu = new Menu(() => Boolean(this.pane.progress));
    this.narration = new Narration();
    this.chart = new Chart(this.actions);
    this.table = new TablePanel((point) => this.tabs.clicked(point));
    this.figures = new Figures();
    this.tabs = new Tabs(this.actions, question);
    this.notices = new Notices(ask);
    this.lessonBar = new LessonBar(ask, this.transport);
    this.share = new Share(ask, this.viewQuery.bind(this), () => this.transport.pause());

    this.root = this.#layOut();
    parent.append(this.root);
    watchKeys(this.#press.bind(this), this.#listening.signal);
    this.resizing = new ResizeObserver((entries) => {
      if (!this.run || !this.root.isConnected) return;
      if (entries.some(({ target }) => target === this.plot.node)) this.plot.fit();
      this.#showChart();
    });
    this.resizing.observe(this.plot.node);
    this.resizing.observe(this.chart.node);
  }

  /** A pane is not the latest while a request is still to be answered. @param {Pane} pane @param {boolean} isLatest */
  show(pane, isLatest) {
    /** @type {[Pane | undefined, Run | undefined]} */
    const [shown, before] = [this.pane, this.run];
    const { cloud, scene, progress } = pane;
    const theme = readTheme(this.root, pane.palettes);
    const newTheme = theme.background !== before?.theme.background;
    const newWords = pane.language !== shown?.language || pane.topic !== shown.topic;
    const newCloud = pane.cloudId !== shown?.cloudId;
    const newCoordinates = pane.coordinatesId !== shown?.coordinatesId;
    const newScene = pane.sceneId !== shown?.sceneId;
    const newStyle = newScene || newWords || newTheme || String(pane.colors) !== String(shown?.colors);
    const words = newWords ? new Words(pane.texts, pane.topic, pane.language) : before.words;
    const timeline = newScene ? new Timeline(scene, cloud.rows.length) : before.timeline;
    const colors = newStyle ? new ClusterColors(scene, pane.colors, theme) : before.colors;
    const run = { id: pane.sceneId, cloud: newCloud ? cloud : before.cloud, timeline, words, theme, colors };
    [this.pane, this.run] = [pane, run];
    this.root.style.colorScheme = theme.dark ? "dark" : "light";
    this.root.classList.toggle("outdated", Boolean(progress?.seconds));
    this.transport.timeline = timeline;
    this.tabs.run = this.predict.run = run;

    if (newWords) {
      this.root.lang = pane.language;
      this.controls.build(pane.controls, pane.canReshuffle, words);
      this.transport.label(words);
      this.menu.label(words);
      this.tabs.build(pane.tabs);
    }
    if (newCloud) {
      this.controls.stopPicking();
      this.byHand = false;
      this.tabs.clicked(null);
    }
    if (isLatest) this.controls.show(pane.controls, pane.limit);
    this.notices.show(pane, words);
    this.drawing.show(pane, words, theme);
    this.lessonBar.show(pane, words, isLatest);
    if (pane.lesson && isLatest) this.root.dataset.scene = String(pane.lesson.place + 1);
    this.share.show(pane, words, isLatest);
    this.listing.show(pane.listing, words);
    this.plot.show(run, pane.axes);
    if (newStyle) {
      this.narration.show(timeline, run);
      this.table.forget();
      this.figures.show(scene.figures ?? [], words);
      this.#arrange(scene, cloud.drawn);
      this.#showChart();
    }
    if (newCloud || newCoordinates || newTheme) this.plot.fit(newCoordinates);
    // A slider shows the finished run. Things placed by hand stay under the hand, ready to play.
    if (newScene) this.transport.goTo(this.byHand ? (scene.editFrame ?? 0) : timeline.last, 0);
    if (progress) this.#viewName = null;
    else this.#begin(pane, isLatest, newScene);
    this.redraw();
  }

  // What the user is looking at, within the run.
  view() {
    // The step on screen says nothing about a run that is still being worked out.
    const step = this.pane.progress ? null : this.run.timeline.index;
    return { step, ...this.tabs.state(), zoom: this.plot.axes.range };
  }

  // The same, as a link spells it. opening.py reads that.
  /** @returns {Texts} */
  viewQuery() {
    const { tab, ...view } = this.view();
    const values = Object.entries({ ...view, tab: tab === "steps" ? null : tab });
    return Object.fromEntries(values.map(([name, value]) => [name, String(value ?? "")]).filter(([, text]) => text));
  }

  // However often this is called, the picture is drawn once for each repaint.
  redraw() {
    this.#nextDraw ||= requestAnimationFrame((now) => this.#draw(now));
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

  /** @returns {HTMLElement} */
  #layOut() {
    const { transport, notices, predict } = this;
    const { summary, legend, sentence, code } = this.narration;
    transport.speed.before(predict.toggle);
    transport.speed.after(this.menu.node, ...this.share.nodes);
    this.tabs.steps.append(code);
    const headline = element("div", { class: "headline" }, summary, legend, this.drawing.node);
    const picture = element("div", { class: "picture" }, this.figures.node, this.plot.node, this.#aside, notices.node);
    const main = [headline, notices.remarks, picture, predict.node, sentence, transport.node];
    return element(
      "div",
      { class: "player", "data-testid": "player" },
      this.lessonBar.node,
      element("div", { class: "main-column" }, ...main),
      element("div", { class: "side" }, this.controls.node, ...this.listing.nodes, ...this.tabs.nodes),
    );
  }

  // What waits for the finished run: a link's step, predict mode, and playing.
  /** @param {Pane} pane @param {boolean} isLatest @param {boolean} isNewScene */
  #begin({ opening, predict, lesson, sceneId, topic }, isLatest, isNewScene) {
    const name = [lesson ? "lessons" : topic, `${lesson?.name} ${lesson?.place} ${sceneId}`];
    const link = opening?.id === this.#opened ? null : opening; // one that has not been followed yet
    const setsView = link && (link.step !== null || link.tab || link.zoom);
    const saved = this.savedViews?.recall(name, isNewScene, Boolean(link), setsView ? link.id : undefined);
    if (saved) this.#open(saved);
    // A server that has restarted follows the address again, which must not cut into a run that is playing.
    else if (link && (setsView || isNewScene)) this.#open(link);
    if (saved) this.predict.restore(saved.predict);
    this.#opened = opening?.id;
    this.#viewName = this.isDragging ? null : name;
    this.predict.show(predict, this.byHand);
    if (isLatest && lesson?.wantsView) this.send?.({ view: this.viewQuery() });
    if (isLatest && this.#playsNext) {
      this.#playsNext = false;
      this.transport.goTo(0);
      this.transport.play();
    }
  }

  #act(/** @type {Py.Action} */ { settings, plays }) {
    this.controls.stopPicking();
    this.#ask({ settings });
    this.#playsNext = plays;
  }

  /** @type {Ask} */
  #ask(change, { dragging = false, byHand = false } = {}) {
    [this.#playsNext, this.byHand, this.isDragging] = [false, byHand, dragging];
    // A link's step is not meant for a run with other settings.
    if (change.settings || change.edits || change.reshuffle) this.#opened = this.pane.opening?.id;
    this.send?.(change, { dragging });
  }

  /** @param {KeyboardEvent} event @param {boolean} isFocusByKeyboard */
  #press(event, isFocusByKeyboard) {
    if (!this.takesKeys || !this.run || this.predict.press(event)) return;
    const shortcut = shortcutFor(event, isFocusByKeyboard, this.transport.scrubber);
    if (shortcut === "undo") return this.drawing.undo();
    if (!shortcut) return;
    event.preventDefault();
    event.stopPropagation();
    // A focused button would take the release of the space bar as a click.
    if (event.key === " ") /** @type {HTMLElement} */ (event.target).blur();
    if (event.key.startsWith("Page") && this.lessonBar.click(shortcut === "next", this.predict.hidesAhead)) return;
    this.transport.actions[shortcut]();
  }

  // One panel can stand next to the plot, or in its place if there are no points to draw.
  /** @param {Py.PackedScene} scene @param {boolean} hasPlot */
  #arrange({ chart, tables, tableShare, figures }, hasPlot) {
    this.root.classList.toggle("has-figures", Boolean(figures));
    const [near, far] = chart?.wide ? [this.chart, this.table] : [this.table, this.chart];
    if (near.node.parentNode !== this.#aside) {
      this.#aside.append(near.node);
      this.tabs.steps.append(far.node);
    }
    this.table.node.hidden = !tables.length;
    this.plot.node.hidden = !hasPlot;
    this.#aside.hidden = !chart?.wide && !tables.length;
    setStyle(this.#aside, "--share", hasPlot ? tableShare : 1);
  }

  #open(/** @type {SavedView} */ { step, tab, points, zoom }) {
    const { timeline, cloud } = this.run;
    this.byHand = false;
    this.transport.goTo(step ?? timeline.last, 0);
    if (tab || zoom) this.plot.axes.showRange(zoom);
    if (!tab) return;
    if (tab !== "steps") this.listing.close();
    const onPlot = points.filter((point) => point < cloud.rows.length);
    this.tabs.restore(tab, onPlot);
  }

  #publishState() {
    const { timeline, cloud, id } = this.run;
    const counts = { steps: timeline.last + 1, points: cloud.rows.length, clusters: this.pane.colors.length };
    Object.assign(this.root.dataset, { step: timeline.index, ...counts, run: id });
  }

  #showChart() {
    this.chart.show(this.run.timeline.scene.chart, this.run);
    this.redraw();
  }

  #draw(/** @type {number} */ now) {
    this.#nextDraw = 0;
    const { run, root, transport, predict, tabs } = this;
    const { timeline } = run;
    const motion = transport.advance(now);
    const { frame, scene } = timeline;
    predict.follow();
    root.classList.toggle("hides-ahead", predict.hidesAhead);
    root.classList.toggle("asks", predict.isAsking);
    if (run.cloud.drawn) {
      // A tab's shapes go underneath, so that centres keep their numbers.
      const [under, over] = predict.hidesAhead ? [[], predict.layers()] : [tabs.layers(), []];
      const chosen = [...this.controls.pickedPoints(), ...tabs.marked()];
      this.plot.draw(motion, under, over, chosen, timeline.index === timeline.last ? this.marks : undefined);
    }
    this.table.show(frame.table === null ? null : scene.tables[frame.table], run, motion.duration);
    this.figures.follow(timeline.index, motion.duration);
    this.narration.follow(timeline, transport.playing);
    this.listing.follow(frame);
    const onChart = scene.layers.filter((layer) => layer.on_chart);
    this.chart.follow(
      onChart.map((layer) => [layer, timeline.rowsOf(layer, motion)]),
      frame.cursor,
    );
    tabs.follow(() => root.clientWidth);
    if (!this.pane.progress || timeline.last) this.#publishState();
    if (this.#viewName)
      this.savedViews?.keep(this.#viewName, { ...this.view(), predict: predict.state(), linkId: this.#opened });
    this.onDraw?.(motion);
    if (transport.playing || motion.glide < 1) this.redraw();
  }
}
