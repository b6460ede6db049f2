// Play, pause, step, scrub and speed, by button and by key. None of it needs the server.

import { element, iconButton, setIcon, setName, setText } from "../dom.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const LONGEST_GLIDE_MS = 650;

export class Transport {
  playing = false;
  #nextStepAt = 0;
  #glide = { from: 0, start: 0, duration: 0 };

  constructor(player) {
    this.player = player;
    this.actions = {
      first: () => this.goTo(0),
      previous_chapter: () => this.goTo(player.timeline.chapter(-1)),
      previous: () => this.goTo(player.timeline.index - 1),
      play: () => (this.playing ? this.pause() : this.play()),
      next: () => this.goTo(player.predict.allow(player.timeline.index + 1)),
      next_chapter: () => this.goTo(player.predict.allow(player.timeline.chapter(1))),
      last: () => this.goTo(player.timeline.last),
      full_screen: () => (document.fullscreenElement ? document.exitFullscreen() : player.screen.requestFullscreen()),
    };
    this.buttons = Object.fromEntries(Object.entries(this.actions).map(([name, act]) => [name, iconButton(name, act)]));
    const { full_screen: fullScreen, ...moves } = this.buttons;
    moves.play.classList.add("primary");
    this.scrubber = element("input", { type: "range", min: 0, input: () => this.goTo(this.scrubber.valueAsNumber) });
    this.counter = element("span", { class: "counter" });
    this.speed = element("select", {}, ...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)));
    const parts = [...Object.values(moves), this.scrubber, this.counter, this.speed, player.menu.node, fullScreen];
    this.node = element("div", { class: "transport" }, ...parts);
  }

  label() {
    const { words } = this.player;
    for (const button of Object.values(this.buttons)) {
      setName(button, words.own(button.dataset.icon));
    }
    this.scrubber.ariaLabel = words.say("player.step");
    setName(this.speed, words.say("player.speed"));
  }

  play() {
    const { timeline, controls } = this.player;
    controls.stopPicking();
    this.player.drawing.stop();
    if (timeline.index === timeline.last) this.goTo(0);
    this.#nextStepAt = performance.now() + Math.min(this.#stepMs(), 300);
    this.#setPlaying(true);
  }

  pause() {
    if (this.playing) this.#setPlaying(false);
  }

  goTo(frame, glideMs = LONGEST_GLIDE_MS) {
    this.pause();
    this.#seek(frame, performance.now(), glideMs);
    this.player.redraw();
  }

  // Moves on as the clock says. Returns how far (0 to 1) shapes have glided, from which frame, and in what time.
  advance(now) {
    const { timeline } = this.player;
    if (this.playing && now >= this.#nextStepAt) {
      const stepMs = this.#stepMs();
      // A hidden tab gets no frames, and must not leap ahead when it comes back.
      const due = Math.max(this.#nextStepAt, now - 100);
      const steps = 1 + Math.floor((now - due) / stepMs);
      this.#nextStepAt = due + steps * stepMs;
      this.#seek(this.player.predict.allow(timeline.index + steps), now, Math.min(0.8 * stepMs, LONGEST_GLIDE_MS));
      if (timeline.index === timeline.last) this.pause();
    }
    this.scrubber.max = timeline.last;
    this.scrubber.value = timeline.index;
    setText(this.counter, `${timeline.index} / ${timeline.last}`);
    this.counter.style.minWidth = `${2 * String(timeline.last).length + 2}ch`;

    const { from, start, duration } = this.#glide;
    const time = duration ? Math.min(Math.max((now - start) / duration, 0), 1) : 1;
    return { from, duration, glide: time * time * (3 - 2 * time) };
  }

  press(event) {
    const { target, key, shiftKey } = event;
    if ((event.ctrlKey || event.metaKey) && key === "z" && !target.matches("input, textarea"))
      this.player.drawing.undo();
    if (event.ctrlKey || event.metaKey || event.altKey || !this.player.timeline) return;
    if (target.closest("[role=dialog], [role=listbox], [role=menu], [role=combobox][aria-expanded=true], textarea"))
      return;
    // A presenter's keys always step. The others are left to a field, a slider, or whatever was reached by Tab.
    const typing = target.matches("input:not([type=range], [type=checkbox], [role=combobox])");
    const tabbedTo =
      this.player.focusIsByKeyboard && target.matches("button, summary, select, input:not([type=range])");
    const inMenu = tabbedTo && target.matches("select, [role=radio], [role=combobox]");
    const wantsArrows =
      typing ||
      (this.player.focusIsByKeyboard && target.matches(".axes, .has-picks .chart-body")) ||
      inMenu ||
      (target.matches("[type=range], [role=slider]") && target !== this.scrubber);
    const wantsSpace = typing || tabbedTo;
    const action = {
      PageDown: "next",
      PageUp: "previous",
      " ": !wantsSpace && "play",
      f: !typing && !inMenu && "full_screen",
      ArrowRight: !wantsArrows && (shiftKey ? "next_chapter" : "next"),
      ArrowLeft: !wantsArrows && (shiftKey ? "previous_chapter" : "previous"),
      Home: !wantsArrows && "first",
      End: !wantsArrows && "last",
    }[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === " ") target.blur(); // or a focused button would take the key's release as a click
    if (key.startsWith("Page") && this.player.lessonBar.click(key === "PageDown")) return;
    this.actions[action]();
  }

  #stepMs() {
    return 1000 / (this.player.timeline.scene.stepsPerSecond * Number(this.speed.value));
  }

  #seek(frame, now, glideMs) {
    const { timeline } = this.player;
    const from = timeline.index;
    timeline.seek(Math.min(Math.max(frame, 0), timeline.last));
    const glides = from >= 0 && Math.abs(timeline.index - from) <= 2;
    const reducesMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#glide = { from, start: now, duration: glides && !reducesMotion ? glideMs : 0 };
  }

  #setPlaying(playing) {
    this.playing = playing;
    setIcon(this.buttons.play, playing ? "pause" : "play");
    this.label();
    this.player.redraw();
  }
}
