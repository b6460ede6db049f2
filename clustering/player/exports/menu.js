// The "Export" menu in the transport row. Whoever hosts the player adds the items that it can serve.

import { element, setText } from "../dom.js";

export class Menu {
  #items = [];
  #button = element("button", { type: "button", "aria-haspopup": "menu", click: () => this.#open(this.#list.hidden) });
  #list = element("div", { class: "popup", role: "menu", hidden: "", keydown: (event) => this.#press(event) });
  #status = element("span", { role: "status" });
  #progress = element("progress", { max: 1 });
  #dismiss = element("button", { type: "button", click: () => this.#stop() });
  #report = element("div", { class: "popup report", hidden: "" }, this.#status, this.#progress, this.#dismiss);
  #working = null;
  node = element("div", { class: "menu", hidden: "" }, this.#button, this.#report, this.#list);

  constructor(player) {
    this.player = player;
    this.#open(false);
    this.node.addEventListener("focusout", (event) => this.node.contains(event.relatedTarget) || this.#open(false));
    // Safari does not focus a pressed button, and the menu would close under the pointer.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  // `name` is a text's key. `act({ signal, report })` may be async, and may return a sentence to leave on show.
  // `report(sentence, share)` shows progress, and `signal` is aborted if the user cancels.
  add(name, act) {
    const node = element("button", { type: "button", role: "menuitem", tabindex: -1, click: () => this.#run(act) });
    this.#items.push({ name, node });
    this.#list.append(node);
    this.node.hidden = false;
  }

  label() {
    const { words } = this.player;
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

  #open(isOpen) {
    this.#list.hidden = !isOpen;
    this.#button.ariaExpanded = isOpen;
    if (isOpen) this.#list.firstChild.focus();
  }

  #press(event) {
    const items = [...this.#list.children];
    const at = items.indexOf(event.target);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined && event.key !== "Escape") return;
    event.preventDefault();
    if (next !== undefined) return items.at(next).focus();
    this.#button.focus();
    this.#open(false);
  }

  async #run(act) {
    this.#stop();
    this.#open(false);
    if (this.player.message.progress) return this.#show(["player.still_working"], false);
    this.#working = new AbortController();
    const { signal } = this.#working;
    const report = (sentence, share) => signal.aborted || this.#show(sentence, true, share);
    let outcome;
    try {
      outcome = await act({ signal, report });
    } catch (error) {
      outcome = error.sentence ?? ["exports.failed"];
      if (!signal.aborted && !error.sentence) console.error(error);
    }
    if (!signal.aborted) this.#show(outcome, false);
  }

  #show(sentence, isWorking, share) {
    const { words } = this.player;
    this.#report.hidden = !sentence;
    if (!sentence) return;
    setText(this.#status, words.of(sentence));
    setText(this.#dismiss, words.say(isWorking ? "exports.cancel" : "exports.close"));
    this.#progress.hidden = !isWorking;
    if (share === undefined) this.#progress.removeAttribute("value");
    else this.#progress.value = share;
  }
}
