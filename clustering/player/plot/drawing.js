// The drawing tools. They only report where the pointer went: Python edits the data and clusters it again.

import { element, iconButton, setName } from "../dom.js";

const TOOLS = /** @type {const} */ (["point", "spray", "erase", "move"]);
const BRUSH_PIXELS = 24;
const SPRAY_EVERY_MS = 45;

export class Drawing {
  /** @type {Py.Edit["tool"] | null} */ tool = null;
  /** @type {{ edit: Py.Edit, place: XY, timer?: Timer } | null} */ #stroke = null;
  /** @type {{ cloud: Py.PackedCloud, coordinatesId?: string, words: Words, theme: Theme }} */ #shown;
  #label = "";
  #tools = TOOLS.map((tool) => iconButton(tool, () => this.#choose(tool)));
  #undo = iconButton("undo", () => this.undo());
  #clear = iconButton("clear", () => this.#send({ tool: "clear", stroke: Math.random() }));
  #swatches = element("span", { class: "swatches" });
  #byClass = element("input", { type: "checkbox", change: () => this.actions.redraw() });
  #byClassText = element("span");
  #toggle = element("button", { type: "button", click: () => this.#choose(this.tool ? null : "spray") });
  #tray = element(
    "div",
    { class: "tray", hidden: "" },
    ...[...this.#tools, this.#undo, this.#clear, this.#swatches],
    element("label", {}, this.#byClass, this.#byClassText),
  );
  node = element("div", { class: "drawing" }, this.#toggle, this.#tray);

  // `scale()` is the plot's pixels for each unit of the data.
  /** @param {Actions} actions @param {() => number} scale @param {(isDrawing: boolean) => void} onTool */
  constructor(actions, scale, onTool) {
    this.actions = actions;
    this.scale = scale;
    this.onTool = onTool;
  }

  get showsClasses() {
    return Boolean(this.tool && this.#byClass.checked);
  }

  /** @param {Pane} pane @param {Words} words @param {Theme} theme */
  show({ canDraw, canUndo, cloud, coordinatesId }, words, theme) {
    // A tool that stayed in hand would draw on the next data by accident.
    const keepsTool = canDraw && coordinatesId === this.#shown?.coordinatesId;
    this.#shown = { cloud, coordinatesId, words, theme };
    this.node.hidden = !canDraw;
    this.#undo.disabled = !canUndo;
    this.#choose(keepsTool ? this.tool : null);
  }

  undo() {
    if (this.tool) this.#send({ tool: "undo" });
  }

  /** The brush's outline at a place. @param {XY | null} place @returns {Shapes} */
  brush(place) {
    const shown = place && (this.tool === "spray" || this.tool === "erase");
    return [{ kind: "circles", style: "probe dashed" }, shown ? [[...place, this.#radius(), -1]] : []];
  }

  // Whether a stroke begins. `point` is the one under the pointer, or null.
  /** @param {XY} place @param {number | null} point */
  begin(place, point) {
    if (!this.tool || (this.tool === "move" && point === null)) return false;
    const { tool } = this;
    const row = point === null ? undefined : this.#shown.cloud.rows[point];
    const stroke = { edit: { tool, stroke: Math.random(), label: this.#label, row }, place };
    this.#stroke = stroke;
    const touch = () => this.#touch(stroke.edit, [stroke.place]);
    if (tool !== "move") touch();
    if (tool === "spray") this.#stroke.timer = setInterval(touch, SPRAY_EVERY_MS);
    return true;
  }

  extend(/** @type {XY} */ place) {
    const stroke = this.#stroke;
    if (!stroke) return;
    const from = stroke.place;
    stroke.place = place;
    if (stroke.edit.tool === "move") this.#touch(stroke.edit, [place]);
    if (stroke.edit.tool !== "erase") return;
    // A quick hand skips pixels, and the eraser must not.
    const count = Math.ceil((2 * Math.hypot(place[0] - from[0], place[1] - from[1])) / this.#radius()) + 1;
    this.#touch(
      stroke.edit,
      Array.from({ length: count }, (_, part) =>
        from.map((start, axis) => start + ((place[axis] - start) * (part + 1)) / count),
      ),
    );
  }

  end() {
    if (!this.#stroke) return;
    clearInterval(this.#stroke.timer);
    this.#stroke = null;
    this.actions.ask({});
  }

  #radius() {
    return BRUSH_PIXELS / this.scale();
  }

  /** @param {Py.Edit} edit @param {XY[]} places */
  #touch(edit, places) {
    this.#send({ ...edit, places, pixel: 1 / this.scale(), radius: this.#radius() }, true);
  }

  #send(/** @type {Py.Edit} */ edit, dragging = false) {
    this.actions.ask({ edits: [{ ...edit, coordinatesId: this.#shown.coordinatesId }] }, { dragging });
  }

  #choose(/** @type {Drawing["tool"]} */ tool) {
    const { words, theme, cloud } = this.#shown;
    this.tool = tool;
    this.onTool(Boolean(tool));
    this.#tray.hidden = !tool;
    this.#toggle.textContent = words.say(tool ? "player.done" : "player.draw");
    this.#toggle.classList.toggle("primary", Boolean(tool));
    if (!tool) return;

    this.#byClassText.textContent = words.say("player.by_class");
    for (const button of [...this.#tools, this.#undo, this.#clear])
      setName(button, words.say(`player.tool_${button.dataset.icon}`));
    for (const button of this.#tools) button.ariaPressed = String(button.dataset.icon === tool);
    // The classes there are, and one more to start.
    const names = [...cloud.classNames];
    let fresh = 1;
    while (names.includes(String(fresh))) fresh++;
    if (names.length < theme.palette.length) names.push(String(fresh));
    if (!names.includes(this.#label)) this.#label = names[0];
    const key = JSON.stringify([names, this.#label, words.language, theme.background]);
    if (key === this.#swatches.dataset.key) return;
    this.#swatches.dataset.key = key;
    this.#swatches.replaceChildren(
      ...names.map((name, index) => {
        const click = () => {
          [this.#label, this.#byClass.checked] = [name, true];
          this.#choose(this.tool);
          this.actions.redraw();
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
