// Play, pause, step, scrub and speed. None of it needs the server.

import { element, iconButton, setIcon, setName, setText } from "../dom.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const LONGEST_GLIDE_MS = 650;

export class Transport {
  playing = false;
  /** @type {Timeline} */ timeline;
  /** @type {Words} */ #words;
  #nextStepAt = 0;
  #glide = { from: 0, start: 0, duration: 0 };

  // `allow(target)` says how far a move forward may go.
  /** @param {() => void} redraw @param {(target: number) => number} allow @param {() => void} onPlay */
  constructor(redraw, allow, onPlay) {
    this.redraw = redraw;
    this.allow = allow;
    this.onPlay = onPlay;
    /** @type {Record<string, () => void>} */
    this.actions = {
      first: () => this.goTo(0),
      previous_chapter: () => this.goTo(this.timeline.chapter(-1)),
      previous: () => this.goTo(this.timeline.index - 1),
      play: () => (this.playing ? this.pause() : this.play()),
      next: () => this.goTo(allow(this.timeline.index + 1)),
      next_chapter: () => this.goTo(allow(this.timeline.chapter(1))),
      last: () => this.goTo(this.timeline.last),
      full_screen: () => (document.fullscreenElement ? document.exitFullscreen() : this.#screen?.requestFullscreen()),
    };
    this.buttons = Object.fromEntries(Object.entries(this.actions).map(([name, act]) => [name, iconButton(name, act)]));
    const { full_screen: fullScreen, ...moves } = this.buttons;
    moves.play.classList.add("primary");
    this.scrubber = element("input", { type: "range", min: 0, input: () => this.goTo(this.scrubber.valueAsNumber) });
    this.counter = element("span", { class: "counter" });
    this.speed = element(
      "select",
      {},
      ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`, false, speed === 1)),
    );
    const parts = [...Object.values(moves), this.scrubber, this.counter, this.speed, fullScreen];
    this.node = element("div", { class: "transport" }, ...parts);
  }

  get stepMs() {
    return 1000 / (this.timeline.scene.stepsPerSecond * Number(this.speed.value));
  }

  get #screen() {
    return this.node.closest(".comparison") ?? this.node.closest(".player");
  }

  label(/** @type {Words} */ words) {
    this.#words = words;
    for (const [name, button] of Object.entries(this.buttons))
      setName(button, words.own(name === "play" && this.playing ? "pause" : name));
    this.scrubber.ariaLabel = words.say("player.step");
    setName(this.speed, words.say("player.speed"));
  }

  play() {
    this.onPlay();
    if (this.timeline.index === this.timeline.last) this.goTo(0);
    this.#nextStepAt = performance.now() + Math.min(this.stepMs, 300);
    this.#setPlaying(true);
  }

  pause() {
    if (this.playing) this.#setPlaying(false);
  }

  goTo(/** @type {number} */ frame, glideMs = LONGEST_GLIDE_MS) {
    this.pause();
    this.#seek(frame, performance.now(), glideMs);
    this.redraw();
  }

  // Moves on as the clock says. Returns how far (0 to 1) shapes have glided, from which frame, and in what time.
  advance(/** @type {number} */ now) {
    const { timeline } = this;
    if (this.playing && now >= this.#nextStepAt) {
      const stepMs = this.stepMs;
      // A hidden tab is not repainted, and must not leap ahead when it comes back.
      const due = Math.max(this.#nextStepAt, now - 100);
      const steps = 1 + Math.floor((now - due) / stepMs);
      this.#nextStepAt = due + steps * stepMs;
      this.#seek(this.allow(timeline.index + steps), now, Math.min(0.8 * stepMs, LONGEST_GLIDE_MS));
      if (timeline.index === timeline.last) this.pause();
    }
    Object.assign(this.scrubber, { max: timeline.last, value: timeline.index });
    setText(this.counter, `${timeline.index} / ${timeline.last}`);
    this.counter.style.minWidth = `${2 * String(timeline.last).length + 2}ch`;

    const { from, start, duration } = this.#glide;
    const time = duration ? Math.min(Math.max((now - start) / duration, 0), 1) : 1;
    return { from, duration, glide: time * time * (3 - 2 * time) };
  }

  /** @param {number} frame @param {number} now @param {number} glideMs */
  #seek(frame, now, glideMs) {
    const { timeline } = this;
    const from = timeline.index;
    timeline.seek(Math.min(Math.max(frame, 0), timeline.last));
    const glides = from >= 0 && Math.abs(timeline.index - from) <= 2;
    const reducesMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#glide = { from, start: now, duration: glides && !reducesMotion ? glideMs : 0 };
  }

  #setPlaying(/** @type {boolean} */ playing) {
    this.playing = playing;
    setIcon(this.buttons.play, playing ? "pause" : "play");
    this.label(this.#words);
    this.redraw();
  }
}
