// The point cloud as SVG shapes. The code that draws a point on a canvas draws it here too.

import { drawLook } from "../plot/sprites.js";
import { paint, svgElement } from "./svg.js";

// As much of a canvas context as `drawLook` uses.
class SvgContext {
  node = svgElement("g");
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  globalAlpha = 1;
  #path = "";

  beginPath() {
    this.#path = "";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#path += `M${x},${y}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#path += `L${x},${y}`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    this.#path += `M${x},${y}h${width}v${height}h${-width}Z`;
  }

  /** Always a whole circle. @param {number} x @param {number} y @param {number} r */
  arc(x, y, r) {
    this.#path += `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0Z`;
  }

  rotate(/** @type {number} */ angle) {
    this.node.setAttribute("transform", `rotate(${(angle * 180) / Math.PI})`);
  }

  fill() {
    this.node.append(svgElement("path", { d: this.#path, ...paint("fill", this.fillStyle, this.globalAlpha) }));
  }

  stroke() {
    const line = { ...paint("stroke", this.strokeStyle, this.globalAlpha), "stroke-width": this.lineWidth };
    this.node.append(svgElement("path", { d: this.#path, fill: "none", ...line }));
  }
}

// A group in the plot area's pixels, or null if more than `most` points are in view.
/** @param {Run} run @param {View} view @param {number} radius @param {number} most */
export function pointsAsSvg({ cloud, timeline, colors, theme }, view, radius, most) {
  const inView = [];
  for (let point = 0; point < cloud.rows.length; point++) {
    const [x, y] = view.toScreen(cloud.xy[2 * point], cloud.xy[2 * point + 1]);
    if (x >= 0 && x < view.width && y >= 0 && y < view.height && inView.push([point, x, y]) > most) return null;
  }

  const shapes = svgElement("defs");
  const [under, over] = [svgElement("g"), svgElement("g")];
  const drawn = new Set();
  for (const [point, x, y] of inView) {
    const [code, look] = [timeline.codes[point], timeline.lookOf(point)];
    if (!drawn.has(code)) {
      const context = new SvgContext();
      const color = colors.distinct[colors.indexOf[Math.floor(code / timeline.scene.looksPerCluster)]];
      drawLook(context, look, radius, color, theme);
      context.node.id = `point-${code}`;
      shapes.append(context.node);
      drawn.add(code);
    }
    (look.on_top ? over : under).append(svgElement("use", { href: `#point-${code}`, x, y }));
  }
  return svgElement("g", {}, shapes, under, over);
}
