// The chart beside the plot. Plotly draws it once for each run, and a dot follows the step.

import { axisStyle, pageStyle } from "./axes.js";
import { element, setText } from "./dom.js";

export class Chart {
  #title = element("div", { class: "caption" });
  #graph = element("div", { class: "graph" });
  #dot = element("div", { class: "cursor", hidden: "" });
  #body = element("div", { class: "chart-body" }, this.#graph, this.#dot);
  node = element("div", { class: "chart" }, this.#title, this.#body);

  show(chart, words, theme) {
    this.node.style.visibility = chart ? "" : "hidden";
    if (!chart) return;
    setText(this.#title, words.say(...chart.title));
    const axis = (settings) => ({ ...axisStyle(theme), exponentformat: "SI", nticks: 6, ...settings });
    const layout = {
      ...pageStyle(theme),
      ...chart.layout,
      width: Math.max(this.#body.clientWidth, 100),
      height: Math.max(this.#body.clientHeight, 60),
      margin: { l: 48, r: 16, t: 6, b: 24, autoexpand: false },
      xaxis: axis(chart.layout.xaxis),
      yaxis: axis(chart.layout.yaxis),
    };
    Plotly.react(this.#graph, chart.traces, layout, { staticPlot: true });
  }

  follow(cursor) {
    const { xaxis, yaxis } = this.#graph._fullLayout ?? {};
    this.#dot.hidden = !cursor || !xaxis;
    if (this.#dot.hidden) return;
    const [x, y] = [xaxis.l2p(cursor[0]), Math.max(yaxis.l2p(cursor[1]), 0)];
    this.#dot.style.translate = `${xaxis._offset + x}px ${yaxis._offset + y}px`;
  }
}
