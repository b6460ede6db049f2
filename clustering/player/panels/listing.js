// The algorithm's Python source, in place of the tabs, with the lines of the current step lit.

import { element, setText } from "../dom.js";

export class Listing {
  #toggle = element("button", {
    type: "button",
    class: "listing-toggle",
    click: () => this.#open(Boolean(this.#pane.hidden)),
  });
  #pane = element("div", { class: "listing", role: "region", tabindex: 0, hidden: "" });
  nodes = [this.#toggle, this.#pane];
  /** @type {Py.Listing | undefined} */ #listing;
  /** @type {Words} */ #words;
  /** @type {HTMLElement[]} */ #lines = [];
  /** @type {string | null} */ #lit = null;
  #built = "";

  constructor(/** @type {(isOpen: boolean) => void} */ onShow) {
    this.onShow = onShow;
  }

  /** @param {Py.Listing | undefined} listing @param {Words} words */
  show(listing, words) {
    [this.#listing, this.#words] = [listing, words];
    this.#toggle.hidden = !listing;
    if (listing) this.#open(!this.#pane.hidden);
  }

  close() {
    this.#open(false);
  }

  follow(/** @type {Py.Frame} */ { says }) {
    if (this.#pane.hidden) return;
    const lit = says.flatMap(([key]) => this.#listing?.lit[key] ?? []);
    if (String(lit) === this.#lit) return;
    this.#lit = String(lit);
    for (const [index, line] of this.#lines.entries()) line.ariaCurrent = lit.includes(index) ? "step" : null;
    this.#reveal(this.#lines[lit[0]] ?? this.#lines[0], this.#lines[lit[lit.length - 1]] ?? this.#lines[0]);
  }

  #open(/** @type {boolean} */ isOpen) {
    if (!this.#listing) return;
    const words = this.#words;
    this.#pane.hidden = !isOpen;
    this.onShow(isOpen);
    this.#pane.ariaLabel = words.say("exports.code");
    setText(this.#toggle, words.say(isOpen ? "player.pseudocode" : "exports.code"));
    const key = `${this.#listing.id} ${words.language}`;
    if (isOpen && key !== this.#built) this.#build(this.#listing, key);
    this.#lit = null;
  }

  /** @param {Py.Listing} listing @param {string} key */
  #build({ functions }, key) {
    /** @param {number} number @param {string[][]} parts */
    const line = (number, parts) =>
      element(
        "li",
        { "data-number": number, style: `--indent: ${parts[0]?.[1].search(/\S|$/) ?? 0}ch` },
        ...parts.map(([kind, text]) => element("span", { class: kind }, text)),
      );
    const section = (/** @type {Py.Function} */ { file, start, lines }) =>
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
  /** @param {HTMLElement} first @param {HTMLElement} last */
  #reveal(first, last) {
    const pane = this.#pane;
    const [top, margin] = [first.offsetTop - pane.scrollTop, pane.clientHeight / 8];
    const bottom = last.offsetTop + last.offsetHeight - pane.scrollTop;
    if (top >= margin && top < bottom && bottom <= pane.clientHeight - margin) return;
    const height = Math.max(bottom - top, first.offsetHeight);
    pane.scrollTop = first.offsetTop - Math.max((pane.clientHeight - height) / 2, margin);
  }
}
