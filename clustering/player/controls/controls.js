// The algorithm's settings. Values go to Python as text, spelt as in a link.

import { element, setText } from "../dom.js";

const PICKED = "picked";
let rowCount = 0;

export class Controls {
  node = element("div", { class: "controls" });
  #limit = element("small");
  /** @type {Map<string, { node: HTMLElement, show(control: Py.Control): void }>} */ #rows = new Map();
  /** @type {{ control: Py.Control, button: HTMLElement, picks: (XY | number)[] } | null} */ #picking = null;
  /** @type {Words} */ #words;

  // While clicks on the plot choose things for a setting, `onPicking` has been given the instruction for that.
  /** @param {Ask} ask @param {(instruction: string | null) => void} onPicking */
  constructor(ask, onPicking) {
    this.ask = ask;
    this.onPicking = onPicking;
  }

  /** @param {Py.Control[]} controls @param {boolean} canReshuffle @param {Words} words */
  build(controls, canReshuffle, words) {
    this.stopPicking();
    this.#words = words;
    const rows = controls.map((each) => (each.options ? this.#choice(each.name, each.options) : this.#number(each)));
    this.#rows = new Map(rows.map((row, index) => [controls[index].name, row]));
    /** @param {boolean} rare */
    const nodes = (rare) => rows.filter((_, index) => controls[index].rare === rare).map(({ node }) => node);
    const pickers = (/** @type {boolean} */ rare) =>
      controls.filter((each) => each.picks && each.rare === rare).map((each) => this.#picker(each));
    const reshuffle = () => {
      this.stopPicking();
      this.ask({ reshuffle: true });
    };
    const actions = pickers(false);
    if (canReshuffle)
      actions.push(element("button", { type: "button", click: reshuffle }, words.say("player.reshuffle")));
    this.node.replaceChildren(
      ...nodes(false),
      element("div", { class: "actions" }, ...actions),
      element(
        "details",
        {},
        element("summary", {}, words.say("player.more")),
        element(
          "div",
          { class: "rare" },
          ...nodes(true),
          element("div", { class: "actions" }, ...pickers(true)),
          this.#limit,
        ),
      ),
    );
  }

  /** @param {Py.Control[]} controls @param {number} limit */
  show(controls, limit) {
    setText(this.#limit, this.#words.say("player.limit", { limit }));
    for (const control of controls) {
      const row = this.#rows.get(control.name);
      if (!row) continue;
      row.node.hidden = !control.shown;
      row.show(control);
    }
  }

  /** Whether the click was wanted for a setting. @param {XY} place @param {number | null} point */
  pick(place, point) {
    if (!this.#picking) return false;
    const { control, picks } = this.#picking;
    if (control.picks === "places") this.setPicks(control.name, [...picks, place]);
    else if (point !== null && !picks.includes(point)) this.setPicks(control.name, [...picks, point]);
    return true;
  }

  /** @param {string} name @param {(XY | number)[]} picks */
  setPicks(name, picks, dragging = false) {
    if (this.#picking?.control.name === name) this.#picking.picks = picks;
    this.ask({ settings: { [name]: picks.join(Array.isArray(picks[0]) ? ";" : ",") } }, { dragging, byHand: true });
  }

  pickedPoints() {
    return this.#picking?.control.picks === "points" ? this.#picking.picks.flat() : [];
  }

  awaitsFirstPick() {
    return this.#picking?.picks.length === 0;
  }

  stopPicking() {
    if (!this.#picking) return;
    setText(this.#picking.button, this.#words.own(`${this.#picking.control.name}_pick`));
    this.#picking.button.classList.remove("primary");
    this.#picking = null;
    this.onPicking(null);
  }

  #picker(/** @type {Py.Control} */ control) {
    const words = this.#words;
    const click = () => {
      if (this.#picking) return this.stopPicking();
      this.#picking = { control, button, picks: [] };
      setText(button, words.say("player.done"));
      button.classList.add("primary");
      this.onPicking(words.own(`${control.name}_picking`));
    };
    const button = element("button", { type: "button", click }, words.own(`${control.name}_pick`));
    return button;
  }

  /** @param {string} name @param {string} value */
  #set(name, value, dragging = false) {
    this.stopPicking();
    this.ask({ settings: { [name]: value } }, { dragging });
  }

  /** @param {string} name @param {HTMLElement[]} inputs */
  #row(name, ...inputs) {
    const words = this.#words;
    Object.assign(inputs[0], { name, id: `setting-${++rowCount}` }); // two players can share a page
    const label = element("label", { for: inputs[0].id }, words.own(name));
    return element("div", { class: "row", title: words.own(`${name}_help`) ?? "" }, label, ...inputs);
  }

  /** @param {string} name @param {string[]} options */
  #choice(name, options) {
    const words = this.#words;
    const option = (/** @type {string} */ value) => new Option(words.own(`${name}_${value}`) ?? value, value);
    const picked = Object.assign(option(PICKED), { hidden: true });
    const select = element("select", { change: () => this.#set(name, select.value) }, ...options.map(option), picked);
    return {
      node: this.#row(name, select),
      show: (/** @type {Py.Control} */ { value }) => (select.value = options.includes(value) ? value : PICKED),
    };
  }

  #number(/** @type {Py.Control} */ { name, numeric, slider: hasSlider }) {
    const words = this.#words;
    let [typing, dragging, suggested] = [false, false, ""];
    const box = element("input", {
      type: numeric ? "number" : "text",
      step: "any",
      input: () => (typing = true),
      change: () => {
        typing = false;
        this.#set(name, box.value);
      },
    });
    const slide = (/** @type {boolean} */ stillDragging) => {
      dragging = stillDragging;
      box.value = slider.value;
      this.#set(name, slider.value, dragging);
    };
    const slider = element("input", {
      type: "range",
      input: () => slide(true),
      change: () => slide(false),
      // A drag that ends where it began fires no change.
      pointerup: () => setTimeout(() => dragging && slide(false)),
    });
    const suggest = element("button", { type: "button", class: "suggestion", click: () => this.#set(name, suggested) });
    if (hasSlider) box.ariaLabel = words.say("player.typed", { name: words.own(name) });

    const show = (/** @type {Py.Control} */ { value, slider: range, suggestion }) => {
      if (dragging) return;
      if (!typing) box.value = value;
      if (range) Object.assign(slider, range, { max: Number(value) > range.max ? value : range.max }, { value });
      suggested = suggestion ?? "";
      suggest.hidden = !suggestion;
      if (suggestion) setText(suggest, words.say("player.suggested", { value: suggestion }));
    };
    return { node: hasSlider ? this.#row(name, slider, box, suggest) : this.#row(name, box), show };
  }
}
