// The state of every point at one frame of a run. timeline.py describes the format.

export class Timeline {
  constructor(scene, size) {
    this.scene = scene;
    this.last = scene.frames.length - 1;
    this.index = -1;
    this.codes = new scene.codes.constructor(size);
    this.replaced = new scene.codes.constructor(scene.codes.length); // for stepping back
    this.lookCounts = new Int32Array(scene.looksPerCluster);
    this.lookCounts[0] = size;
    this.version = 0; // changes whenever a point does
  }

  get frame() {
    return this.scene.frames[this.index];
  }

  seek(target) {
    while (this.index < target) this.#apply(++this.index, true);
    while (this.index > target) this.#apply(this.index--, false);
  }

  #apply(frame, forwards) {
    const { codes, replaced, lookCounts } = this;
    const { rows, codes: changes, ends, looksPerCluster } = this.scene;
    const [firstRow, firstCode, endRow, endCode] = ends.subarray(2 * frame, 2 * frame + 4);
    const count = endCode - firstCode;
    const everyPoint = endRow === firstRow;
    const lookBits = looksPerCluster - 1;
    for (let done = 0; done < count; done++) {
      const change = forwards ? done : count - 1 - done;
      const point = everyPoint ? change : rows[firstRow + change];
      const old = codes[point];
      const code = forwards ? changes[firstCode + change] : replaced[firstCode + change];
      if (forwards) replaced[firstCode + change] = old;
      codes[point] = code;
      lookCounts[old & lookBits]--;
      lookCounts[code & lookBits]++;
    }
    if (count) this.version++;
  }

  clusterOf(point) {
    return Math.floor(this.codes[point] / this.scene.looksPerCluster) - 1;
  }

  lookOf(point) {
    return this.scene.looks[this.codes[point] % this.scene.looksPerCluster];
  }

  // The first and the past-the-last row that a layer shows at a frame.
  span(layer, frame = this.index) {
    return layer.spans.subarray(2 * frame, 2 * frame + 2);
  }

  // The nearest frame in a direction that opens a round or a cluster, or else that end of the run.
  chapter(direction) {
    let frame = this.index + direction;
    while (frame > 0 && frame < this.last && !this.scene.frames[frame].chapter) frame += direction;
    return frame;
  }
}
