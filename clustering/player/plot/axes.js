// Plotly's part of the plot: axes with equal scales, zoom and pan.

import { element } from "../dom.js";
import { formatDate } from "../run/words.js";

export const MARGIN = { l: 62, r: 2, t: 2, b: 44 };

// Lets go of the charts in a node. Plotly fails if that happens before it has finished drawing one.
export function purgeCharts(/** @type {HTMLElement} */ node) {
  for (const graph of node.querySelectorAll(".js-plotly-plot")) setTimeout(() => Plotly.purge(graph));
}

// Maps data to pixels within the plot area, and back.
export class View {
  /** @param {number[]} xs @param {number[]} ys @param {number} width @param {number} height */
  constructor([left, right], [, top], width, height) {
    this.left = left;
    this.top = top;
    this.width = width;
    this.height = height;
    this.scale = width / (right - left);
  }

  /** @param {number} x @param {number} y */
  toScreen(x, y) {
    const tidy = (/** @type {number} */ pixels) => Math.round(pixels * 100) / 100;
    return [tidy((x - this.left) * this.scale), tidy((this.top - y) * this.scale)];
  }

  toData(/** @type {XY} */ [x, y]) {
    return [this.left + x / this.scale, this.top - y / this.scale];
  }
}

export function axisStyle(/** @type {Theme} */ theme) {
  return {
    gridcolor: theme.grid,
    zeroline: false,
    tickfont: { color: theme.foreground },
    ticklabelstandoff: 3,
    exponentformat: "e",
  };
}

export function pageStyle(/** @type {Theme} */ theme) {
  const clear = "rgba(0,0,0,0)";
  return { paper_bgcolor: clear, plot_bgcolor: clear, font: { family: theme.font, size: 13 }, showlegend: false };
}

// Plotly's own date axes cannot share a scale with a plain one, so days since 1970 get date labels here.
/** @param {number} middle @param {number} span @param {number} axis */
function dateTicks(middle, span, axis) {
  const every = span > 6 ? Math.ceil(span / 6) : 2 ** Math.ceil(Math.log2(span / 5));
  const tickvals = Array.from({ length: 21 }, (_, tick) => (Math.round(middle / every) + tick - 10) * every);
  return { tickvals, ticktext: tickvals.map(formatDate), tickangle: axis ? -90 : 0 };
}

export class Axes {
  node = /** @type {PlotlyNode} */ (element("div", { class: "axes" }));
  movedByUser = false; // for whoever mirrors this view to reset
  held = false; // whether the view stays as it is, rather than fit the points
  /** @type {View} */ view;
  /** @type {Py.PackedCloud} */ cloud;
  /** @type {Theme} */ theme;
  size = [0, 0];
  /** @type {Py.Zoom | null} */ #wanted = null; // a range to keep in view at any size, until the user moves the view

  constructor(/** @type {() => void} */ onView) {
    this.onView = onView;
  }

  /** @param {Py.PackedCloud} cloud @param {Theme} theme */
  show(cloud, theme) {
    const { clientWidth: width, clientHeight: height } = this.node;
    [this.cloud, this.theme] = [cloud, theme];
    this.size = [Math.max(width - MARGIN.l - MARGIN.r, 50), Math.max(height - MARGIN.t - MARGIN.b, 50)];
    if (!this.held) this.#wanted = null;
    if (this.#wanted) return this.#fit(this.#wanted, 0);
    if (this.held) return this.#setView(this.#middle(), this.view.scale);
    const [left, bottom, right, top] = cloud.box;
    this.#fit([left, right, bottom, top], 50);
  }

  // Left, right, bottom and top in the data's units, or null if the view fits the points.
  get range() {
    if (!this.held) return null;
    if (this.#wanted) return this.#wanted;
    const { view } = this;
    const [right, bottom] = view.toData([view.width, view.height]);
    const range = [view.left, right, bottom, view.top];
    // Enough digits for a tenth of a pixel, and no more, since links spell them.
    const digits = Math.ceil(Math.log10(Math.max(...range.map(Math.abs)) * view.scale)) + 1;
    return range.map((end) => Number(end.toPrecision(Math.min(Math.max(digits, 1), 17))));
  }

  // Shows all of a range. The scales are equal, so a plot of another shape shows more along one axis.
  showRange(/** @type {Py.Zoom | null} */ range) {
    [this.held, this.#wanted] = [Boolean(range), range];
    this.show(this.cloud, this.theme);
  }

  zoom(/** @type {number} */ factor) {
    this.#hold();
    this.#setView(this.#middle(), this.view.scale * factor);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const { view } = this;
    this.#hold();
    this.#setView(view.toData([view.width / 2 + right, view.height / 2 + down]), view.scale);
  }

  reset() {
    [this.held, this.movedByUser] = [false, true];
    this.show(this.cloud, this.theme);
  }

  match(/** @type {Axes} */ other) {
    [this.held, this.#wanted] = [other.held, other.#wanted];
    this.#setView(other.#middle(), other.view.scale);
  }

  #hold() {
    [this.held, this.movedByUser, this.#wanted] = [true, true, null];
  }

  /** `margin` is in pixels. @param {Py.Zoom} xs @param {number} margin */
  #fit([left, right, bottom, top], margin) {
    const fitted = Math.min((this.size[0] - margin) / (right - left), (this.size[1] - margin) / (top - bottom));
    const aroundOnePlace = this.size[1] / (Math.max(Math.abs(left), Math.abs(top)) || 2);
    this.#setView([(left + right) / 2, (bottom + top) / 2], Number.isFinite(fitted) ? fitted : aroundOnePlace);
  }

  #middle() {
    return this.view.toData([this.view.width / 2, this.view.height / 2]);
  }

  /** @param {XY} middle @param {number} scale */
  #setView(middle, scale) {
    const [width, height] = this.size;
    const isDate = (/** @type {number} */ axis) => this.cloud.isFlat && !this.cloud.scaling && this.cloud.dates[axis];
    /** @param {number} index @param {number} center @param {number} pixels */
    const axis = (index, center, pixels) => ({
      ...axisStyle(this.theme),
      ...(isDate(index) && dateTicks(center, pixels / scale, index)),
      range: [center - pixels / scale / 2, center + pixels / scale / 2],
      // Plain digits, as long as they fit the margin.
      ...(Math.abs(center) + pixels / scale < 1e6 && pixels / scale > 1e-3 && { exponentformat: "none" }),
      showline: true,
      mirror: true,
      linecolor: this.theme.border,
    });
    const layout = {
      ...pageStyle(this.theme),
      width: width + MARGIN.l + MARGIN.r,
      height: height + MARGIN.t + MARGIN.b,
      margin: { ...MARGIN, autoexpand: false },
      dragmode: "pan",
      hovermode: false,
      xaxis: axis(0, middle[0], width),
      yaxis: { ...axis(1, middle[1], height), scaleanchor: "x" },
    };
    const config = { displayModeBar: false, scrollZoom: true, doubleClick: false, showAxisDragHandles: false };
    const isNew = !this.node.on;
    Plotly.react(this.node, [], layout, config);
    if (isNew) {
      for (const event of ["plotly_relayouting", "plotly_relayout"]) {
        this.node.on(event, () => {
          this.#hold();
          this.#readView();
        });
      }
      this.node.on("plotly_relayout", () => this.cloud.dates.includes(true) && this.show(this.cloud, this.theme));
      this.node.on("plotly_doubleclick", () => this.reset());
    }
    this.#readView();
  }

  #readView() {
    // Only the full layout follows a drag while it is still going on.
    const { xaxis, yaxis } = this.node._fullLayout;
    this.view = new View(xaxis.range, yaxis.range, this.size[0], this.size[1]);
    this.onView();
  }
}
