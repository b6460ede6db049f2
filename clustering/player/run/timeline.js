// The state of every point at one frame of a run. timeline.py describes the format.

import { blendOf } from "./colors.js";

const ROW_LENGTH = {
  markers: 3,
  circles: 4,
  ellipses: 6,
  stencils: 3,
  segments: 5,
  arrows: 5,
  lines: 4,
  polygons: 4,
  texts: 4,
  spots: 1,
  tooltips: 1,
};

function layerRows(/** @type {Py.Layer} */ layer, start = layer.spans[0], end = layer.spans[1]) {
  const length = ROW_LENGTH[layer.kind];
  return Array.from({ length: end - start }, (_, row) => [
    ...layer.rows.subarray((start + row) * length, (start + row + 1) * length),
  ]);
}

// A layer that has no frames, as a tab or a question draws it.
/** @param {Py.Layer} layer @returns {Shapes} */
export function shapesOf(layer) {
  return [layer, layerRows(layer)];
}

export class Timeline {
  /** @param {Py.PackedScene} scene @param {number} size */
  constructor(scene, size) {
    this.scene = scene;
    this.last = scene.frames.length - 1;
    this.index = -1;
    const Codes = /** @type {new (length: number) => Py.Integers} */ (scene.codes.constructor);
    this.codes = new Codes(size);
    this.replaced = new Codes(scene.codes.length); // for stepping back
    this.lookCounts = new Int32Array(scene.looksPerCluster);
    this.lookCounts[0] = size;
    this.version = 0; // changes whenever a point does
  }

  get frame() {
    return this.scene.frames[this.index];
  }

  seek(/** @type {number} */ target) {
    const before = this.version;
    while (this.index < target) this.#apply(++this.index, true);
    while (this.index > target) this.#apply(this.index--, false);
    if (this.version !== before) this.#countLooks();
  }

  /** @param {number} frame @param {boolean} forwards */
  #apply(frame, forwards) {
    const { codes, replaced } = this;
    const { rows, codes: changes, ends } = this.scene;
    const [firstRow, firstCode, endRow, endCode] = ends.subarray(2 * frame, 2 * frame + 4);
    const count = endCode - firstCode;
    if (!count) return;
    this.version++;
    if (endRow === firstRow) {
      // Every point changes.
      if (forwards) replaced.set(codes, firstCode);
      codes.set((forwards ? changes : replaced).subarray(firstCode, endCode));
    } else if (forwards) {
      for (let change = 0; change < count; change++) {
        const point = rows[firstRow + change];
        replaced[firstCode + change] = codes[point];
        codes[point] = changes[firstCode + change];
      }
    } else {
      for (let change = count - 1; change >= 0; change--) codes[rows[firstRow + change]] = replaced[firstCode + change];
    }
  }

  #countLooks() {
    const { codes, lookCounts } = this;
    const lookBits = this.scene.looksPerCluster - 1;
    lookCounts.fill(0);
    for (let point = 0; point < codes.length; point++) lookCounts[codes[point] & lookBits]++;
  }

  clusterOf(/** @type {number} */ point) {
    const cluster = Math.floor(this.codes[point] / this.scene.looksPerCluster) - 1;
    return blendOf(this.scene, cluster)?.first ?? cluster;
  }

  lookOf(/** @type {number} */ point) {
    return this.scene.looks[this.codes[point] % this.scene.looksPerCluster];
  }

  // The first and the past-the-last row that a layer shows at a frame.
  span(/** @type {Py.Layer} */ layer, frame = this.index) {
    return layer.spans.subarray(2 * frame, 2 * frame + 2);
  }

  // A layer's rows at this frame, `glide` of the way (0 to 1) from those of frame `from`.
  rowsOf(/** @type {Py.Layer} */ layer, { from, glide } = { from: 0, glide: 1 }) {
    const length = ROW_LENGTH[layer.kind];
    const [start, end] = this.span(layer);
    const rows = layerRows(layer, start, end);
    if (!layer.glides || glide >= 1) return rows;

    const [oldStart, oldEnd] = this.span(layer, from);
    /** @param {number} old @param {number} now */
    const mix = (old, now) => old + (now - old) * glide;
    if (layer.kind === "segments" || layer.kind === "arrows") {
      for (const row of rows.slice(Math.max(oldEnd - start, 0))) {
        [row[2], row[3]] = [mix(row[0], row[2]), mix(row[1], row[3])];
      }
    } else if (oldEnd - oldStart === end - start) {
      const moving = layer.kind === "circles" || layer.kind === "ellipses" ? length - 1 : 2;
      for (const [index, old] of layerRows(layer, oldStart, oldEnd).entries()) {
        for (let column = 0; column < moving; column++) rows[index][column] = mix(old[column], rows[index][column]);
      }
    }
    return rows;
  }

  // The nearest frame in a direction that opens a round or a cluster, or else that end of the run.
  chapter(/** @type {number} */ direction) {
    let frame = this.index + direction;
    while (frame > 0 && frame < this.last && !this.scene.frames[frame].chapter) frame += direction;
    return frame;
  }
}
