// The algorithm's Python source, in place of the tabs, with the lines of the current step lit.

import { element, setText } from "../dom.js";

export class Listing {
  #toggle = element("button", { type: "button", class: "listing-toggle", click: () => this.#open(this.#pane.hidden) });
  #pane = element("div", { class: "listing", role: "region", tabindex: 0, hidden: "" });
  nodes = [this.#toggle, this.#pane];
  #listing = null;
  #built = null;
  #lines = [];
  #lit = null;

  constructor(player) {
    this.player = player;
  }

  show(listing) {
    this.#listing = listing;
    this.#toggle.hidden = !listing;
    if (listing) this.#open(!this.#pane.hidden);
  }

  close() {
    this.#open(false);
  }

  follow({ says }) {
    if (this.#pane.hidden) return;
    const lit = says.flatMap(([key]) => this.#listing.lit[key] ?? []);
    if (String(lit) === this.#lit) return;
    this.#lit = String(lit);
    for (const [index, line] of this.#lines.entries()) line.ariaCurrent = lit.includes(index) ? "step" : null;
    this.#reveal(this.#lines[lit[0]] ?? this.#lines[0], this.#lines[lit.at(-1)] ?? this.#lines[0]);
  }

  #open(isOpen) {
    const { words, root } = this.player;
    this.#pane.hidden = !isOpen;
    root.classList.toggle("shows-listing", isOpen);
    this.#pane.ariaLabel = words.say("exports.code");
    setText(this.#toggle, words.say(isOpen ? "player.pseudocode" : "exports.code"));
    const key = `${this.#listing.id} ${root.lang}`;
    if (isOpen && key !== this.#built) this.#build(key);
    this.#lit = null;
    this.player.redraw();
  }

  #build(key) {
    const { functions } = this.#listing;
    const line = (number, parts) =>
      element(
        "li",
        { "data-number": number, style: `--indent: ${parts[0]?.[1].search(/\S|$/) ?? 0}ch` },
        ...parts.map(([kind, text]) => element("span", { class: kind }, text)),
      );
    const section = ({ file, start, lines }) =>
      element(
        "section",
        {},
        element("div", { class: "caption" }, file),
        element("ol", { lang: "en" }, ...lines.map((parts, index) => line(start + index, parts))),
      );
    this.#pane.replaceChildren(...functions.map(section));
    this.#lines = [...this.#pane.querySelectorAll("li")];
    this.#built = key;
  }

  // The code holds still while the lit lines are well in view. scrollIntoView would move the page too.
  #reveal(first, last) {
    const pane = this.#pane;
    const [top, margin] = [first.offsetTop - pane.scrollTop, pane.clientHeight / 8];
    const bottom = last.offsetTop + last.offsetHeight - pane.scrollTop;
    if (top >= margin && top < bottom && bottom <= pane.clientHeight - margin) return;
    const height = Math.max(bottom - top, first.offsetHeight);
    pane.scrollTop = first.offsetTop - Math.max((pane.clientHeight - height) / 2, margin);
  }
}
