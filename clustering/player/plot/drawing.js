// The drawing tools. They only report where the pointer went: Python edits the data and clusters it again.

import { element, iconButton, setName } from "../dom.js";

const TOOLS = ["point", "spray", "erase", "move"];
const BRUSH_PIXELS = 24;
const SPRAY_EVERY_MS = 45;

export class Drawing {
  tool = null;
  #label = null;
  #stroke = null;
  #tools = TOOLS.map((tool) => iconButton(tool, () => this.#choose(tool)));
  #undo = iconButton("undo", () => this.undo());
  #clear = iconButton("clear", () => this.#send({ tool: "clear", stroke: Math.random() }));
  #swatches = element("span", { class: "swatches" });
  #byClass = element("input", { type: "checkbox", change: () => this.player.redraw() });
  #byClassText = element("span");
  #toggle = element("button", { type: "button", click: () => this.#choose(this.tool ? null : "spray") });
  #tray = element(
    "div",
    { class: "tray", hidden: "" },
    ...[...this.#tools, this.#undo, this.#clear, this.#swatches],
    element("label", {}, this.#byClass, this.#byClassText),
  );
  node = element("div", { class: "drawing" }, this.#toggle, this.#tray);

  constructor(player) {
    this.player = player;
  }

  show({ canDraw, canUndo }) {
    this.node.hidden = !canDraw;
    this.#undo.disabled = !canUndo;
    this.#choose(canDraw ? this.tool : null);
  }

  undo() {
    if (this.tool) this.#send({ tool: "undo" });
  }

  // The brush's outline at a place, as a layer and its rows.
  brush(place) {
    const shown = place && (this.tool === "spray" || this.tool === "erase");
    return [{ kind: "circles", style: "probe dashed" }, shown ? [[...place, this.#radius(), -1]] : []];
  }

  // Each point's class + 1, while the points are to be coloured by class.
  classColors() {
    return this.tool && this.#byClass.checked ? this.player.cloud.classes : null;
  }

  // Whether a stroke begins. `point` is the one under the pointer, or null.
  begin(place, point) {
    if (!this.tool || (this.tool === "move" && point === null)) return false;
    const { tool } = this;
    const edit = { tool, stroke: Math.random(), label: this.#label, row: this.player.cloud.rows[point] };
    this.#stroke = { edit, place };
    if (tool !== "move") this.#touch();
    if (tool === "spray") this.#stroke.timer = setInterval(() => this.#touch(), SPRAY_EVERY_MS);
    return true;
  }

  extend(place) {
    const stroke = this.#stroke;
    if (!stroke) return;
    const from = stroke.place;
    stroke.place = place;
    if (stroke.edit.tool === "move") this.#touch();
    if (stroke.edit.tool !== "erase") return;
    // A quick hand skips pixels, and the eraser must not.
    const count = Math.ceil((2 * Math.hypot(place[0] - from[0], place[1] - from[1])) / this.#radius()) + 1;
    this.#touch(
      Array.from({ length: count }, (_, part) =>
        from.map((start, axis) => start + ((place[axis] - start) * (part + 1)) / count),
      ),
    );
  }

  end() {
    if (!this.#stroke) return;
    clearInterval(this.#stroke.timer);
    this.#stroke = null;
    this.player.ask({});
  }

  #radius() {
    return BRUSH_PIXELS / this.player.plot.axes.view.scale;
  }

  #touch(places = [this.#stroke.place]) {
    const pixel = 1 / this.player.plot.axes.view.scale;
    this.#send({ ...this.#stroke.edit, places, pixel, radius: this.#radius() }, true);
  }

  #send(edit, dragging = false) {
    this.player.ask({ edits: [{ ...edit, frame: this.player.message.frame }], dragging });
  }

  #choose(tool) {
    const { words, theme, cloud, controls, root } = this.player;
    if (tool && !this.tool) controls.stopPicking();
    this.tool = tool;
    root.classList.toggle("is-drawing", Boolean(tool));
    this.#tray.hidden = !tool;
    this.#toggle.textContent = words.say(tool ? "player.done" : "player.draw");
    this.#toggle.classList.toggle("primary", Boolean(tool));
    if (!tool) return;

    this.#byClassText.textContent = words.say("player.by_class");
    for (const button of [...this.#tools, this.#undo, this.#clear])
      setName(button, words.say(`player.tool_${button.dataset.icon}`));
    for (const button of this.#tools) button.ariaPressed = button.dataset.icon === tool;
    // The classes there are, and one more to start.
    const names = [...cloud.classNames];
    let fresh = 1;
    while (names.includes(String(fresh))) fresh++;
    if (names.length < theme.palette.length) names.push(String(fresh));
    if (!names.includes(this.#label)) this.#label = names[0];
    const key = JSON.stringify([names, this.#label, root.lang, theme.background]);
    if (key === this.#swatches.dataset.key) return;
    this.#swatches.dataset.key = key;
    this.#swatches.replaceChildren(
      ...names.map((name, index) => {
        const click = () => {
          [this.#label, this.#byClass.checked] = [name, true];
          this.#choose(this.tool);
          this.player.redraw();
        };
        const isNew = index >= cloud.classNames.length;
        const swatch = element(
          "button",
          { type: "button", click, "aria-pressed": name === this.#label },
          isNew ? "+" : "",
        );
        swatch.style.background = theme.palette[index];
        setName(swatch, words.say("player.class", { name }));
        return swatch;
      }),
    );
  }

  stop() {
    if (this.tool) this.#choose(null);
  }
}
