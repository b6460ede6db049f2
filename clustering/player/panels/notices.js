// Messages over the plot: problems, a way out of one, progress, and what a click will do.

import { element, setText } from "../dom.js";

function progressKey(/** @type {Py.Progress} */ { state, steps }) {
  return state === "working" && steps ? "player.working" : `server.${state}`;
}

export class Notices {
  #problems = element("div", { class: "problems", role: "alert" });
  #offer = element("button", { type: "button", class: "primary", hidden: "" });
  #instruction = element("div", { class: "instruction", role: "status" });
  #done = element("span");
  #stop = element("button", { type: "button", click: () => this.ask({ stop: true }) });
  #working = element("div", { class: "working", hidden: "" }, this.#done, this.#stop);
  node = element("div", { class: "notes" }, this.#problems, this.#offer, this.#instruction, this.#working);
  remarks = element("p", { class: "remarks", "data-testid": "remarks" });

  constructor(/** @type {Ask} */ ask) {
    this.ask = ask;
  }

  /** @param {Pane} pane @param {Words} words */
  show({ problems, offer, remarks, progress }, words) {
    setText(this.#problems, problems.join("\n"));
    setText(this.remarks, remarks.map((remark) => words.of(remark)).join(" "));
    this.#working.hidden = !progress?.seconds; // a shorter wait needs no words
    setText(this.#done, progress ? words.say(progressKey(progress), { ...progress }) : "");
    setText(this.#stop, words.say("player.stop"));
    this.#offer.hidden = !offer;
    if (!offer) return;
    const { says, ...change } = offer;
    setText(this.#offer, words.of(says));
    this.#offer.onclick = () => this.ask(change);
  }

  instruct(/** @type {string | null} */ text) {
    setText(this.#instruction, text ?? "");
  }
}
