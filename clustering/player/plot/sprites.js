// The little picture of a point: drawn once for each look and colour, then copied many times.

import { contextOf } from "../dom.js";

/** @param {PathContext} context @param {PointLook} look @param {number} radius @param {string} color
 * @param {Theme} theme */
export function drawLook(context, look, radius, color, theme) {
  const size = radius * look.scale;
  const hasRoom = size >= 2; // below this, a hole or an outline would be a smudge
  context.globalAlpha = look.opacity;
  context.fillStyle = context.strokeStyle = color;
  context.lineWidth = Math.max(1, size * 0.45);
  context.beginPath();
  if (look.shape === "cross") {
    const arm = Math.max(size * 0.9, 1);
    context.strokeStyle = theme.foreground;
    context.moveTo(-arm, -arm);
    context.lineTo(arm, arm);
    context.moveTo(-arm, arm);
    context.lineTo(arm, -arm);
    context.stroke();
    return;
  }
  if (look.shape === "halo") {
    context.lineWidth = Math.max(1, size * 0.35);
    context.arc(0, 0, size, 0, 2 * Math.PI);
    context.stroke();
    return;
  }
  if (look.shape === "square" || look.shape === "diamond") {
    if (look.shape === "diamond") context.rotate(Math.PI / 4);
    context.rect(-0.9 * size, -0.9 * size, 1.8 * size, 1.8 * size);
  } else {
    context.arc(0, 0, look.shape === "ring" && hasRoom ? size * 0.85 : size, 0, 2 * Math.PI);
  }
  const hollow = look.shape === "ring" || look.shape === "diamond";
  const outlined = look.shape === "square" || look.shape === "outlined";
  if (hollow && hasRoom) context.fillStyle = theme.background;
  if (hollow && !hasRoom) context.globalAlpha *= 0.5;
  if (outlined && !hasRoom) context.fillStyle = `color-mix(in srgb, ${color}, ${theme.foreground})`;
  context.fill();
  if (outlined) {
    context.strokeStyle = theme.foreground;
    context.lineWidth = Math.max(1, size * 0.3);
  }
  if (hasRoom && (hollow || outlined)) context.stroke();
}

export function spriteReach(/** @type {number} */ radius) {
  return Math.ceil(2 * radius) + 1;
}

// Pairs of (offset from the point's own pixel, colour), for an image `stride` pixels wide.
/** @param {PointLook} look @param {number} radius @param {string} color @param {Theme} theme @param {number} stride */
export function makeSprite(look, radius, color, theme, stride) {
  const reach = spriteReach(radius);
  const side = 2 * reach + 1;
  const context = contextOf(new OffscreenCanvas(side, side));
  context.translate(reach + 0.5, reach + 0.5);
  drawLook(context, look, radius, color, theme);
  /** @type {number[]} */ const sprite = [];
  new Int32Array(context.getImageData(0, 0, side, side).data.buffer).forEach((pixel, index) => {
    const offset = (Math.floor(index / side) - reach) * stride + (index % side) - reach;
    if (pixel >>> 24 > 40) sprite.push(offset, pixel);
  });
  return Int32Array.from(sprite);
}
