// A lesson's text above the player, and the way to the scenes before and after.

import { element, setText } from "../dom.js";

const MOST_CLICKS = 12;

export class LessonBar {
  #title = element("b");
  #text = element("span", { "data-testid": "lesson-text" });
  #count = element("span", { class: "counter" });
  #previous = element("button", { type: "button", click: () => this.turn(-1) });
  #next = element("button", { type: "button", class: "primary", click: () => this.turn(1) });
  node = element(
    "div",
    { class: "lesson", hidden: "" },
    element("p", { "aria-live": "polite", tabindex: 0 }, this.#title, this.#text),
    ...[this.#previous, this.#count, this.#next],
  );

  /** @type {Py.LessonPlace | undefined} */ lesson;
  #openingStep = Infinity;

  /** @param {Ask} ask @param {Transport} transport */
  constructor(ask, transport) {
    this.ask = ask;
    this.transport = transport;
  }

  /** @param {Pick<Pane, "lesson" | "opening">} pane @param {Words} words @param {boolean} isLatest */
  show({ lesson, opening }, words, isLatest) {
    this.node.hidden = !lesson;
    this.#openingStep = opening?.step ?? Infinity;
    if (!lesson || !isLatest) return;
    this.lesson = lesson;
    setText(this.#title, lesson.title);
    setText(this.#text, lesson.text);
    setText(this.#count, `${lesson.place + 1} / ${lesson.count}`);
    setText(this.#previous, words.say("player.previous_scene"));
    setText(this.#next, words.say("player.next_scene"));
    this.#previous.disabled = lesson.place === 0;
    this.#next.disabled = lesson.place === lesson.count - 1;
  }

  // A presenter's two keys must get through a whole lesson. Returns false where one plain step will do.
  /** @param {boolean} forwards @param {boolean} isPredicting */
  click(forwards, isPredicting) {
    if (!this.lesson) return false;
    const { transport } = this;
    const { timeline } = transport;
    const opening = Math.min(this.#openingStep, timeline.last);
    if (forwards ? timeline.index === timeline.last : timeline.index <= opening) return this.turn(forwards ? 1 : -1);
    const stepsLeft = forwards ? timeline.last - timeline.index : timeline.index - opening;
    if (isPredicting || (stepsLeft <= MOST_CLICKS && !transport.playing)) return false;
    if (!forwards) transport.goTo(opening);
    else if (transport.playing) transport.goTo(timeline.last);
    else transport.play();
    return true;
  }

  // Whether there was a scene in that direction to go to.
  turn(/** @type {number} */ direction) {
    if (!this.lesson) return false;
    const place = this.lesson.place + direction;
    if (place < 0 || place >= this.lesson.count) return false;
    this.lesson.place = place;
    this.ask({ scene: place });
    return true;
  }
}
