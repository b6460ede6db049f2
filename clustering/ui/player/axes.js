// Plotly's part of the plot: axes with equal scales, zoom and pan.

import { element } from "./dom.js";
import { formatDate } from "./words.js";

export const MARGIN = { l: 62, r: 2, t: 2, b: 44 };

// Lets go of the charts in a node. Plotly fails if that happens before it has finished drawing one.
export function purgeCharts(node) {
  for (const graph of node.querySelectorAll(".js-plotly-plot")) setTimeout(() => Plotly.purge(graph));
}

// Maps data to pixels within the plot area, and back.
class View {
  constructor([left, right], [, top], width, height) {
    Object.assign(this, { left, top, width, height, scale: width / (right - left) });
  }

  toScreen(x, y) {
    const tidy = (pixels) => Math.round(pixels * 100) / 100;
    return [tidy((x - this.left) * this.scale), tidy((this.top - y) * this.scale)];
  }

  toData(x, y) {
    return [this.left + x / this.scale, this.top - y / this.scale];
  }
}

export function axisStyle(theme) {
  return {
    gridcolor: theme.grid,
    zeroline: false,
    tickfont: { color: theme.ink },
    ticklabelstandoff: 3,
    exponentformat: "e",
  };
}

export function pageStyle(theme) {
  const clear = "rgba(0,0,0,0)";
  return { paper_bgcolor: clear, plot_bgcolor: clear, font: { family: theme.font, size: 13 }, showlegend: false };
}

// Plotly's own date axes cannot share a scale with a plain one, so days since 1970 get date labels here.
function dateTicks(middle, span, axis) {
  const every = span > 6 ? Math.ceil(span / 6) : 2 ** Math.ceil(Math.log2(span / 5));
  const tickvals = Array.from({ length: 21 }, (_, tick) => (Math.round(middle / every) + tick - 10) * every);
  return { tickvals, ticktext: tickvals.map(formatDate), tickangle: axis ? -90 : 0 };
}

export class Axes {
  node = element("div", { class: "axes" });
  movedByUser = false; // for whoever mirrors this view to reset
  held = false; // whether the view stays as it is, rather than fit the points

  constructor(onView) {
    this.onView = onView;
  }

  show(cloud, theme) {
    const { clientWidth: width, clientHeight: height } = this.node;
    Object.assign(this, { cloud, theme });
    this.size = [Math.max(width - MARGIN.l - MARGIN.r, 50), Math.max(height - MARGIN.t - MARGIN.b, 50)];
    if (this.held) return this.#frame(this.#middle(), this.view.scale);

    const [left, bottom, right, top] = cloud.box;
    const fitted = Math.min((this.size[0] - 50) / (right - left), (this.size[1] - 50) / (top - bottom));
    const aroundOnePlace = this.size[1] / (Math.max(Math.abs(left), Math.abs(top)) || 2);
    this.#frame([(left + right) / 2, (bottom + top) / 2], Number.isFinite(fitted) ? fitted : aroundOnePlace);
  }

  zoom(factor) {
    this.held = this.movedByUser = true;
    this.#frame(this.#middle(), this.view.scale * factor);
  }

  pan(right, down) {
    const { view } = this;
    this.held = this.movedByUser = true;
    this.#frame(view.toData(view.width / 2 + right, view.height / 2 + down), view.scale);
  }

  reset() {
    [this.held, this.movedByUser] = [false, true];
    this.show(this.cloud, this.theme);
  }

  match(other) {
    this.held = other.held;
    this.#frame(other.#middle(), other.view.scale);
  }

  #middle() {
    return this.view.toData(this.view.width / 2, this.view.height / 2);
  }

  #frame(middle, scale) {
    const [width, height] = this.size;
    const isDate = (axis) => this.cloud.isFlat && !this.cloud.scaling && this.cloud.dates[axis];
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
          this.held = this.movedByUser = true;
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
    this.view = new View(xaxis.range, yaxis.range, ...this.size);
    this.onView();
  }
}
