// Copies what the browser has laid out into plain SVG: boxes, text, shapes and canvases. It knows no player.
// HTML inside a <foreignObject> would be less work, but slide programs show that as a blank.

import { ascent, paint, svgElement } from "./svg.js";

/** @type {Record<string, string[]>} */
const GEOMETRY = { path: ["d"], circle: ["cx", "cy", "r"], rect: ["x", "y", "width", "height"] };
const INSET_BAR = /^(.+\)) ([\d.]+)px 0px 0px 0px inset$/;

/** @typedef {(canvas: HTMLCanvasElement) => SVGElement | null} ShapesOf */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

// The text of an SVG file. `shapesOf(canvas)` may give an SVG element to use in place of a canvas's pixels.
/** @param {HTMLElement} root @param {ShapesOf} shapesOf */
export function snapshot(root, shapesOf) {
  return new XMLSerializer().serializeToString(new Snapshot(root, shapesOf).node);
}

class Snapshot {
  #clips = 0;

  /** @param {HTMLElement} root @param {ShapesOf} shapesOf */
  constructor(root, shapesOf) {
    this.shapesOf = shapesOf;
    this.origin = root.getBoundingClientRect();
    const [width, height] = [Math.round(this.origin.width), Math.round(this.origin.height)];
    const font = { "font-family": getComputedStyle(root).fontFamily, "xml:lang": root.lang };
    this.node = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...font }, ...this.#copy(root));
  }

  /** @param {Node} node @returns {SVGElement[]} */
  #copy(node) {
    if (node instanceof Text) return this.#htmlText(node);
    if (!(node instanceof Element)) return [];
    const style = getComputedStyle(node);
    if (style.display === "none" || node.matches("defs")) return [];
    const parts = node instanceof SVGElement ? this.#svgPart(node, style) : this.#htmlPart(node, style);
    return parts.length && Number(style.opacity) < 1 ? [svgElement("g", { opacity: style.opacity }, ...parts)] : parts;
  }

  #children(/** @type {Element} */ node) {
    return [...node.childNodes].flatMap((child) => this.#copy(child));
  }

  #place(/** @type {DOMRect} */ { left, top, width, height }) {
    return { x: left - this.origin.left, y: top - this.origin.top, width, height };
  }

  /** @param {Element} node @param {CSSStyleDeclaration} style */
  #htmlPart(node, style) {
    const box = this.#place(node.getBoundingClientRect());
    if (node instanceof HTMLCanvasElement) {
      const shapes = this.shapesOf(node);
      if (shapes) return [svgElement("g", { transform: `translate(${box.x},${box.y})` }, shapes)];
      return [svgElement("image", { ...box, href: node.toDataURL() })];
    }
    const inside = this.#children(node);
    const before = getComputedStyle(node, "::before").content.match(/^"(.+)"$/);
    if (before) inside.unshift(text(before[1].trim(), { x: box.x + parseFloat(style.fontSize) / 4, y: box.y }, style));
    const clips = style.overflow !== "visible" || style.contain === "strict";
    return [...decorations(box, style), ...(clips && inside.length ? this.#clipped(inside, box) : inside)];
  }

  /** @param {SVGElement[]} parts @param {Box} box */
  #clipped(parts, box) {
    const id = `clip-${this.#clips++}`;
    return [
      svgElement("clipPath", { id }, svgElement("rect", box)),
      svgElement("g", { "clip-path": `url(#${id})` }, ...parts),
    ];
  }

  #htmlText(/** @type {Text} */ node) {
    const style = styleOf(node);
    return linesOf(node).map(({ line, rect }) => {
      const { x, y, width, height } = this.#place(rect);
      if (style.writingMode === "horizontal-tb") return text(line, { x, y }, style);
      const transform = `translate(${x + width / 2},${y + height / 2}) rotate(-90)`;
      return text(line, { x: -height / 2, y: -width / 2, transform }, style);
    });
  }

  /** @param {Element} node @param {CSSStyleDeclaration} style */
  #svgPart(node, style) {
    const isDrawn = node.localName in GEOMETRY || node.localName === "text";
    if (!isDrawn || !(node instanceof SVGGraphicsElement)) return this.#children(node);
    const fill = paint("fill", style.fill, Number(style.fillOpacity));
    const stroke = strokeOf(style);
    if (fill.fill === "none" && stroke.stroke === "none") return [];
    const { a, b, c, d, e, f } = node.getScreenCTM() ?? new DOMMatrix();
    const transform = `matrix(${[a, b, c, d, e - this.origin.left, f - this.origin.top].map((n) => +n.toFixed(3))})`;

    if (node.localName === "text") {
      // Placed by its middle, a label stays put in a program that has other fonts.
      const { x, y, width } = node.getBBox();
      const place = { x: x + width / 2, y, "text-anchor": "middle", transform };
      const halo =
        stroke.stroke === "none" ? [] : [text(node.textContent, { ...place, fill: "none", ...stroke }, style)];
      return [...halo, text(node.textContent, { ...place, ...fill }, style)];
    }
    const geometry = GEOMETRY[node.localName].filter((name) => node.hasAttribute(name));
    const shape = Object.fromEntries(geometry.map((name) => [name, node.getAttribute(name)]));
    if (shape.r) shape.r = String(parseFloat(style.r) || shape.r); // a style sheet may override it
    return [svgElement(node.localName, { ...shape, ...fill, ...stroke, transform })];
  }
}

function strokeOf(/** @type {CSSStyleDeclaration} */ style) {
  const stroke = paint("stroke", style.stroke, Number(style.strokeOpacity));
  if (stroke.stroke === "none") return stroke;
  const names = ["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
  return {
    ...stroke,
    ...Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")])),
  };
}

// `y` is the top of the line.
/** @param {string} words @param {{ y: number } & Record<string, unknown>} attributes
 * @param {CSSStyleDeclaration} style */
function text(words, { y, ...attributes }, style) {
  const looks = {
    "font-size": parseFloat(style.fontSize),
    ...(Number(style.fontWeight) > 500 && { "font-weight": "bold" }),
    ...(style.fontStyle !== "normal" && { "font-style": style.fontStyle }),
    ...(style.textDecorationLine !== "none" && {
      "text-decoration": style.textDecorationLine,
      style: `text-decoration-style: ${style.textDecorationStyle}`,
    }),
    ...(!attributes.fill && paint("fill", style.color)),
  };
  return svgElement("text", { y: y + ascent(style), ...looks, ...attributes }, words);
}

const styleOf = (/** @type {Text} */ node) => getComputedStyle(/** @type {Element} */ (node.parentNode));

// A text node as the browser wrapped it: each line's words and rectangle.
function linesOf(/** @type {Text} */ node) {
  const range = new Range();
  /** @type {{ top: number, start: number, end: number }[]} */ const lines = [];
  const isUpright = styleOf(node).writingMode === "horizontal-tb";
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { top, height } = range.getBoundingClientRect();
    const [line, end] = [lines.at(-1), index + letter.length];
    if (!line || (isUpright && top > line.top + height / 2)) lines.push({ top, start: index, end });
    else line.end = end;
  }
  return lines.map(({ start, end }) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return { line: range.toString(), rect: range.getBoundingClientRect() };
  });
}

// A box's background, the rule under it, the bar at its left and its outline.
/** @param {Box} box @param {CSSStyleDeclaration} style */
function decorations(box, style) {
  const { x, y, width, height } = box;
  const parts = [];
  const background = paint("fill", style.backgroundColor);
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
  if (background.fill !== "none") parts.push(svgElement("rect", { ...box, rx, ...background }));

  const rule = parseFloat(style.borderBottomWidth);
  if (rule) {
    const dashes = style.borderBottomStyle === "dashed" && { "stroke-dasharray": "8 5" };
    const line = { ...paint("stroke", style.borderBottomColor), "stroke-width": rule, ...dashes };
    parts.push(svgElement("path", { d: `M${x},${y + height - rule / 2}h${width}`, ...line }));
  }
  const [, barColor, barWidth] = style.boxShadow.match(INSET_BAR) ?? [];
  if (barColor) parts.push(svgElement("rect", { ...box, width: barWidth, ...paint("fill", barColor) }));
  if (style.outlineStyle !== "none") {
    const line = { ...paint("stroke", style.outlineColor), "stroke-width": parseFloat(style.outlineWidth) };
    parts.push(svgElement("rect", { x: x + 1, y: y + 1, width: width - 2, height: height - 2, fill: "none", ...line }));
  }
  return parts;
}
