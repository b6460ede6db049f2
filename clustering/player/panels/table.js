// The table that follows the step. A row that keeps its key slides to its new place.

import { element, setText } from "../dom.js";

const MOST_ROOMY_COLUMNS = 7;

export class TablePanel {
  #title = element("div", { class: "caption" });
  #table = element("table");
  node = element("div", { class: "table", tabindex: 0 }, this.#title, this.#table);
  /** @type {Py.Table | null | undefined} */ #shown;
  /** @type {Map<string | number, HTMLElement>} */ #rows = new Map();

  /** `onPoint` hears of a click on a row that stands for a point. @param {(point: number) => void} [onPoint] */
  constructor(onPoint) {
    this.#table.addEventListener("click", ({ target }) => {
      const point = /** @type {Element} */ (target).closest("tr")?.dataset.point;
      if (point) onPoint?.(Number(point));
    });
  }

  forget() {
    this.#shown = undefined;
  }

  /** @param {Py.Table | null} table @param {Style} style @param {number} glideMs */
  show(table, { words, colors }, glideMs) {
    if (table === this.#shown) return;
    this.#shown = table;
    const oldTops = new Map(glideMs ? [...this.#rows].map(([key, row]) => [key, row.offsetTop]) : []);
    this.#rows = new Map();
    setText(this.#title, table?.title ? words.of(table.title) : "");
    if (!table) return this.#table.replaceChildren();

    this.#table.classList.toggle("crowded", table.header.length > MOST_ROOMY_COLUMNS);
    /** @type {(tag: "td" | "th") => (content: Py.Words | Py.Cell) => HTMLElement} */
    const cell = (tag) => (content) => {
      const isStyled = typeof content === "object" && "style" in content;
      return element(tag, { class: isStyled ? content.style : "" }, words.of(isStyled ? content.words : content));
    };
    const rows = table.rows.map(({ cells, cluster, key, style }) => {
      const row = element("tr", { class: style }, ...cells.map(cell("td")));
      if (cluster >= 0) row.style.setProperty("--tint", colors.of(cluster));
      if (key !== null) this.#rows.set(key, row);
      if (Number.isInteger(key)) row.dataset.point = String(key);
      return row;
    });
    const header = element("thead", {}, element("tr", {}, ...table.header.map(cell("th"))));
    this.#table.replaceChildren(header, element("tbody", {}, ...rows));

    const moves = [...this.#rows]
      .filter(([key]) => oldTops.has(key))
      .map(([key, row]) => ({ row, distance: Number(oldTops.get(key)) - row.offsetTop }));
    for (const { row, distance } of moves) {
      if (distance)
        row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: glideMs, easing: "ease-in-out" });
    }
  }
}
