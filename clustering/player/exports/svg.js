// Small helpers for writing SVG that slide programs can read.

import { contextOf } from "../dom.js";

// XML has no way to write these, and one of them would spoil the whole file.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const probe = contextOf(new OffscreenCanvas(1, 1));
/** @type {Map<string, Uint8ClampedArray>} */ const colors = new Map();

/** @param {string} tag @param {Record<string, unknown>} attributes @param {(Node | string)[]} children */
export function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    const text = String(typeof value === "number" ? Math.round(value * 100) / 100 : value);
    if (name === "href") node.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", text);
    else node.setAttribute(name, text);
  }
  node.append(...children.map((child) => (typeof child === "string" ? child.replace(NOT_XML, "\ufffd") : child)));
  return node;
}

// Attributes for a "fill" or a "stroke" in any CSS colour. Only browsers know colour mixes.
/** @param {string} kind @param {string} color */
export function paint(kind, color, opacity = 1) {
  if (!colors.has(color)) {
    probe.clearRect(0, 0, 1, 1);
    probe.fillStyle = color === "none" ? "transparent" : color;
    probe.fillRect(0, 0, 1, 1);
    colors.set(color, probe.getImageData(0, 0, 1, 1).data);
  }
  const [red, green, blue, alpha] = colors.get(color) ?? [];
  const share = (opacity * alpha) / 255;
  if (!share) return { [kind]: "none" };
  return { [kind]: `rgb(${red},${green},${blue})`, ...(share < 1 && { [`${kind}-opacity`]: share }) };
}

// How far a line of text in this computed style reaches above its baseline.
export function ascent(/** @type {CSSStyleDeclaration} */ { fontWeight, fontSize, fontFamily }) {
  probe.font = `${fontWeight} ${fontSize} ${fontFamily}`;
  return probe.measureText("").fontBoundingBoxAscent;
}
