// The algorithm's settings. Values go to Python as text, spelt as in a link.

import { element, setText } from "../dom.js";

const PICKED = "picked";
let rowCount = 0;

export class Controls {
  node = element("div", { class: "controls" });
  #limit = element("small");
  #rows = new Map();
  #picking = null; // { control, picks } while clicks on the plot choose things

  constructor(player) {
    this.player = player;
  }

  build(controls, canReshuffle) {
    const { words } = this.player;
    this.stopPicking();
    this.#rows = new Map(
      controls.map((control) => [control.name, control.options ? this.#choice(control) : this.#number(control)]),
    );
    const nodes = (rare) => controls.filter((each) => each.rare === rare).map(({ name }) => this.#rows.get(name).node);
    const pickers = (rare) =>
      controls.filter((each) => each.picks && each.rare === rare).map((each) => this.#picker(each));
    const reshuffle = () => {
      this.stopPicking();
      this.player.ask({ reshuffle: true });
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

  show(controls, limit) {
    setText(this.#limit, this.player.words.say("player.limit", { limit }));
    for (const control of controls) {
      const row = this.#rows.get(control.name);
      row.node.hidden = !control.shown;
      row.show(control);
    }
  }

  // Whether the click was wanted for a setting.
  pick(place, point) {
    if (!this.#picking) return false;
    const { control, picks } = this.#picking;
    if (control.picks === "places") this.setPicks(control.name, [...picks, place]);
    else if (point !== null && !picks.includes(point)) this.setPicks(control.name, [...picks, point]);
    return true;
  }

  setPicks(name, picks, dragging = false) {
    if (this.#picking?.control.name === name) this.#picking.picks = picks;
    this.player.ask({ settings: { [name]: picks.join(Array.isArray(picks[0]) ? ";" : ",") }, dragging, byHand: true });
  }

  pickedPoints() {
    return this.#picking?.control.picks === "points" ? this.#picking.picks : [];
  }

  awaitsFirstPick() {
    return this.#picking?.picks.length === 0;
  }

  stopPicking() {
    if (!this.#picking) return;
    setText(this.#picking.button, this.player.words.own(`${this.#picking.control.name}_pick`));
    this.#picking.button.classList.remove("primary");
    this.#picking = null;
    this.player.notices.instruct(null);
  }

  #picker(control) {
    const { words } = this.player;
    const click = () => {
      if (this.#picking) return this.stopPicking();
      this.player.drawing.stop();
      this.#picking = { control, button, picks: [] };
      setText(button, words.say("player.done"));
      button.classList.add("primary");
      this.player.notices.instruct(words.own(`${control.name}_picking`));
      this.player.transport.goTo(0);
    };
    const button = element("button", { type: "button", click }, words.own(`${control.name}_pick`));
    return button;
  }

  #set(name, value, dragging = false) {
    this.stopPicking();
    this.player.ask({ settings: { [name]: value }, dragging });
  }

  #row(name, ...inputs) {
    const { words } = this.player;
    Object.assign(inputs[0], { name, id: `setting-${++rowCount}` }); // two players can share a page
    const label = element("label", { for: inputs[0].id }, words.own(name));
    return element("div", { class: "row", title: words.own(`${name}_help`) ?? "" }, label, ...inputs);
  }

  #choice({ name, options }) {
    const { words } = this.player;
    const option = (value) => new Option(words.own(`${name}_${value}`) ?? value, value);
    const picked = Object.assign(option(PICKED), { hidden: true });
    const select = element("select", { change: () => this.#set(name, select.value) }, ...options.map(option), picked);
    return {
      node: this.#row(name, select),
      show: ({ value }) => (select.value = options.includes(value) ? value : PICKED),
    };
  }

  #number({ name, numeric, slider: hasSlider }) {
    const { words } = this.player;
    let [typing, dragging, suggested] = [false, false, null];
    const box = element("input", {
      type: numeric ? "number" : "text",
      step: "any",
      input: () => (typing = true),
      change: () => {
        typing = false;
        this.#set(name, box.value);
      },
    });
    const slide = (stillDragging) => {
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

    const show = ({ value, slider: range, suggestion }) => {
      if (dragging) return;
      if (!typing) box.value = value;
      if (range) Object.assign(slider, range, { max: Number(value) > range.max ? value : range.max }, { value });
      suggested = suggestion;
      suggest.hidden = !suggestion;
      if (suggestion) setText(suggest, words.say("player.suggested", { value: suggestion }));
    };
    return { node: hasSlider ? this.#row(name, slider, box, suggest) : this.#row(name, box), show };
  }
}
