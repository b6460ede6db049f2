// The "Export" menu in the transport row. Whoever hosts the player adds the items that it can serve.

import { element, setText } from "../dom.js";

export class Menu {
  /** @type {{ name: string, node: HTMLElement }[]} */ #items = [];
  /** @type {Words} */ #words;
  #button = element("button", {
    type: "button",
    "aria-haspopup": "menu",
    click: () => this.#open(Boolean(this.#list.hidden)),
  });
  #list = element("div", { class: "popup", role: "menu", hidden: "", keydown: (event) => this.#press(event) });
  #status = element("span", { role: "status" });
  #progress = element("progress", { max: 1 });
  #dismiss = element("button", { type: "button", click: () => this.#stop() });
  #report = element("div", { class: "popup report", hidden: "" }, this.#status, this.#progress, this.#dismiss);
  /** @type {AbortController | undefined} */ #working;
  node = element("div", { class: "menu", hidden: "" }, this.#button, this.#report, this.#list);

  // Nothing is exported while `isRunUnfinished()`.
  constructor(/** @type {() => boolean} */ isRunUnfinished) {
    this.isRunUnfinished = isRunUnfinished;
    this.#open(false);
    this.node.addEventListener(
      "focusout",
      ({ relatedTarget: next }) => (next instanceof Node && this.node.contains(next)) || this.#open(false),
    );
    // Safari does not focus a pressed button, and the menu would close under the pointer.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** `name` is a text's key. @param {string} name @param {MenuAction} act */
  add(name, act) {
    const node = element("button", { type: "button", role: "menuitem", tabindex: -1, click: () => this.#run(act) });
    this.#items.push({ name, node });
    this.#list.append(node);
    this.node.hidden = false;
  }

  label(/** @type {Words} */ words) {
    this.#words = words;
    if (!this.#items.length) return;
    if (this.#progress.hidden) this.#report.hidden = true; // its words are in the last language
    this.#list.ariaLabel = words.say("exports.menu");
    setText(this.#button, this.#list.ariaLabel);
    for (const { name, node } of this.#items) setText(node, words.say(name));
  }

  cancel() {
    this.#working?.abort();
    this.#report.hidden = true;
  }

  #stop() {
    this.cancel();
    this.#button.focus();
  }

  #open(/** @type {boolean} */ isOpen) {
    this.#list.hidden = !isOpen;
    this.#button.ariaExpanded = String(isOpen);
    if (isOpen) this.#items[0].node.focus();
  }

  #press(/** @type {KeyboardEvent} */ event) {
    const items = this.#items.map(({ node }) => node);
    const at = items.indexOf(/** @type {HTMLElement} */ (event.target));
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined && event.key !== "Escape") return;
    event.preventDefault();
    if (next !== undefined) return items.at(next)?.focus();
    this.#button.focus();
    this.#open(false);
  }

  async #run(/** @type {MenuAction} */ act) {
    this.#stop();
    this.#open(false);
    if (this.isRunUnfinished()) return this.#show(["player.still_working"], false);
    this.#working = new AbortController();
    const { signal } = this.#working;
    const outcome = await act({
      signal,
      report: (sentence, share) => signal.aborted || this.#show(sentence, true, share),
    }).catch((error) => {
      if (!signal.aborted && !error.sentence) console.error(error);
      return error.sentence ?? ["exports.failed"];
    });
    if (!signal.aborted) this.#show(outcome, false);
  }

  /** @param {Py.Sentence | undefined} sentence @param {boolean} isWorking @param {number} [share] */
  #show(sentence, isWorking, share) {
    const words = this.#words;
    this.#report.hidden = !sentence;
    if (!sentence) return;
    setText(this.#status, words.of(sentence));
    setText(this.#dismiss, words.say(isWorking ? "exports.cancel" : "exports.close"));
    this.#progress.hidden = !isWorking;
    if (share === undefined) this.#progress.removeAttribute("value");
    else this.#progress.value = share;
  }
}
