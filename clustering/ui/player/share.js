// Sharing what is on screen: as a link, or as a scene of a lesson.

import { element, iconButton, setName, setText } from "./dom.js";

export class Share {
  #address = element("input", { type: "text", readonly: "", focus: ({ target }) => target.select() });
  #copy = element("button", { type: "button", click: () => this.#copyLink() });
  #text = element("textarea", { rows: 3, maxlength: 1000 });
  #add = element("button", { type: "button", click: () => this.#addScene() });
  #status = element("p", { role: "status" });
  #panel = element(
    "div",
    { class: "share", role: "dialog", popover: "", beforetoggle: () => this.#open() },
    ...[this.#address, this.#copy, this.#text, this.#add, this.#status],
  );
  #button = iconButton("share", () => {});
  nodes = [this.#button, this.#panel];

  constructor(player) {
    this.player = player;
    this.#button.popoverTargetElement = this.#panel;
  }

  show({ share, problems }, isLatest) {
    const { words } = this.player;
    this.share = share;
    this.#button.hidden = !share;
    if (!share) return;
    for (const node of [this.#button, this.#panel]) setName(node, words.say("player.share"));
    setName(this.#address, words.say("player.link"));
    setName(this.#text, words.say("player.scene_text"));
    this.#text.placeholder = words.say("player.scene_text");
    setText(this.#copy, words.say("player.copy_link"));
    setText(this.#add, words.say("player.add_scene"));
    if (!this.adding || !isLatest) return;
    this.adding = false;
    setText(this.#status, share.added ? words.say("player.scene_added", { number: share.added }) : problems.join(" "));
    if (share.added) this.#text.value = "";
  }

  // The step on screen says nothing about a run that is still being worked out.
  get #step() {
    return this.player.message.progress ? null : this.player.timeline.index;
  }

  #open() {
    const { transport, words } = this.player;
    transport.pause();
    const query = new URLSearchParams(this.share.query);
    if (this.#step !== null) query.set("step", this.#step);
    const { tab, points } = this.player.tabs.state();
    if (tab !== "steps") query.set("tab", tab);
    if (points.length) query.set("points", points);
    this.#address.value = new URL(`${words.topic}?${query}`, location.href);
    setText(this.#status, this.share.isSample ? "" : words.say("player.link_lacks_data"));
  }

  async #copyLink() {
    this.#address.focus();
    // A class server on plain HTTP has no clipboard API, but the older command works there.
    const copied = navigator.clipboard
      ? await navigator.clipboard.writeText(this.#address.value).then(
          () => true,
          () => false,
        )
      : document.execCommand("copy");
    if (this.share.isSample)
      setText(this.#status, this.player.words.say(copied ? "player.copied" : "player.copy_by_hand"));
  }

  #addScene() {
    const { tabs } = this.player;
    this.adding = true;
    this.player.ask({ add: { text: this.#text.value, step: this.#step, ...tabs.state() } });
  }
}
