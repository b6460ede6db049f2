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

  constructor(player) {
    this.player = player;
  }

  show(lesson, isLatest) {
    this.node.hidden = !lesson;
    if (!lesson || !isLatest) return;
    const { words, root } = this.player;
    this.lesson = lesson;
    root.dataset.scene = lesson.place + 1;
    setText(this.#title, lesson.title);
    setText(this.#text, lesson.text);
    setText(this.#count, `${lesson.place + 1} / ${lesson.count}`);
    setText(this.#previous, words.say("player.previous_scene"));
    setText(this.#next, words.say("player.next_scene"));
    this.#previous.disabled = lesson.place === 0;
    this.#next.disabled = lesson.place === lesson.count - 1;
  }

  // A presenter's two keys must get through a whole lesson. Returns false where one plain step will do.
  click(forwards) {
    if (!this.lesson) return false;
    const { timeline, transport, predict, message } = this.player;
    const opening = Math.min(message.opening.step ?? timeline.last, timeline.last);
    if (forwards ? timeline.index === timeline.last : timeline.index <= opening) return this.turn(forwards ? 1 : -1);
    const stepsLeft = forwards ? timeline.last - timeline.index : timeline.index - opening;
    if (predict.hidesAhead || (stepsLeft <= MOST_CLICKS && !transport.playing)) return false;
    if (!forwards) transport.goTo(opening);
    else if (transport.playing) transport.goTo(timeline.last);
    else transport.play();
    return true;
  }

  // Whether there was a scene in that direction to go to.
  turn(direction) {
    const place = this.lesson?.place + direction;
    if (!(place >= 0 && place < this.lesson.count)) return false;
    this.lesson.place = place;
    this.player.ask({ scene: place });
    return true;
  }
}
