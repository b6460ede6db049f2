// Messages over the plot: problems, a way out of one, and what a click will do.

import { element, setText } from "./dom.js";

export class Notices {
  #problems = element("div", { class: "problems", role: "alert" });
  #offer = element("button", { type: "button", class: "primary", hidden: "" });
  #instruction = element("div", { class: "instruction", role: "status" });
  node = element("div", { class: "notes" }, this.#problems, this.#offer, this.#instruction);
  remarks = element("p", { class: "remarks", "data-testid": "remarks" });

  constructor(player) {
    this.player = player;
  }

  show({ problems, offer, remarks }) {
    const { words } = this.player;
    setText(this.#problems, problems.join("\n"));
    setText(this.remarks, remarks.map((remark) => words.of(remark)).join(" "));
    this.#offer.hidden = !offer;
    if (!offer) return;
    setText(this.#offer, words.of(offer.says));
    this.#offer.onclick = () => this.player.ask({ settings: offer.settings });
  }

  instruct(text) {
    setText(this.#instruction, text ?? "");
    this.player.root.classList.toggle("picking", Boolean(text));
  }
}
