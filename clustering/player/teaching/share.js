// Sharing what is on screen: as a link, or as a scene of a lesson.

import { element, iconButton, setName, setText } from "../dom.js";

export class Share {
  #address = element("input", { type: "text", readonly: "", focus: () => this.#address.select() });
  #copy = element("button", { type: "button", click: () => this.#copyLink() });
  #text = element("textarea", { rows: 3, maxlength: 1000, input: () => this.#allowAdding(true) });
  #lesson = element("select", { change: () => this.#allowAdding(true) });
  #add = element("button", { type: "button", click: () => this.#addScene() });
  #status = element("p", { role: "status" });
  #panel = element(
    "div",
    { class: "share", role: "dialog", popover: "", beforetoggle: () => this.#open() },
    ...[this.#address, this.#copy, this.#text, this.#lesson, this.#add, this.#status],
  );
  #button = iconButton("share", () => {});
  #isAdding = false;
  nodes = [this.#button, this.#panel];

  /** @type {Py.Sharing} */ share;
  /** @type {Words} */ #words;

  // `viewQuery()` spells the step, tab and zoom as a link does.
  /** @param {Ask} ask @param {() => Texts} viewQuery @param {() => void} onOpen */
  constructor(ask, viewQuery, onOpen) {
    this.ask = ask;
    this.viewQuery = viewQuery;
    this.onOpen = onOpen;
    this.#button.popoverTargetElement = this.#panel;
  }

  /** @param {Pane} pane @param {Words} words @param {boolean} isLatest */
  show({ share, problems }, words, isLatest) {
    this.#button.hidden = !share;
    if (!share) return;
    [this.share, this.#words] = [share, words];
    for (const node of [this.#button, this.#panel]) setName(node, words.say("player.share"));
    setName(this.#address, words.say("player.link"));
    setName(this.#text, words.say("player.scene_text"));
    this.#text.placeholder = words.say("player.scene_text");
    setText(this.#copy, words.say("player.copy_link"));
    setText(this.#add, words.say("player.add_scene"));
    setName(this.#lesson, words.say("player.add_to"));
    if (!this.#isAdding || !isLatest) return;
    this.#isAdding = false;
    const added = { number: share.added ?? 0, title: Object.fromEntries(share.lessons)[share.addingTo ?? ""] };
    setText(this.#status, share.added ? words.say("player.scene_added", added) : problems.join(" "));
    if (!share.added) return this.#allowAdding(true);
    this.#text.value = "";
    this.#listLessons();
  }

  #listLessons() {
    const { lessons, addingTo } = this.share;
    const option = (/** @type {string[]} */ [name, title]) => new Option(title, name, false, name === (addingTo ?? ""));
    this.#lesson.replaceChildren(...[...lessons, ["", this.#words.say("player.new_lesson")]].map(option));
  }

  // The same scene is added once, however often the button is pressed. `disabled` would take its focus away.
  #allowAdding(/** @type {boolean} */ isAllowed) {
    this.#add.ariaDisabled = String(!isAllowed);
  }

  #open() {
    const words = this.#words;
    this.onOpen();
    this.#listLessons();
    this.#allowAdding(true);
    const query = new URLSearchParams({ ...this.share.query, ...this.viewQuery() });
    this.#address.value = new URL(`${words.topic}?${query}`, location.href).href;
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
    if (this.share.isSample) setText(this.#status, this.#words.say(copied ? "player.copied" : "player.copy_by_hand"));
  }

  #addScene() {
    if (this.#isAdding || this.#add.ariaDisabled === "true") return;
    this.#isAdding = true;
    this.#allowAdding(false);
    this.ask({ add: { lesson: this.#lesson.value, text: this.#text.value, view: this.viewQuery() } });
  }
}
