import assert from "node:assert/strict";
import { test } from "node:test";
import { shapesOf, Timeline } from "../../clustering/player/run/timeline.js";

const code = (/** @type {number} */ cluster, look = 0) => (cluster + 1) * 16 + look;

// A frame without `rows` changes every point.
/** @param {{ rows?: number[], codes?: number[], chapter?: boolean }[]} frames */
function timelineOf(frames, blendedClusters = 0) {
  const ends = [0, 0];
  for (const { rows = [], codes = [] } of frames)
    ends.push(ends[ends.length - 2] + rows.length, ends[ends.length - 1] + codes.length);
  /** @type {Partial<Py.PackedScene>} */
  const scene = {
    frames: frames.map(({ chapter = false }) => ({ says: [], lines: [], chapter, cursor: null, table: null })),
    looks: ["plain", "core"].map((name) => ({ name, shape: "dot", scale: 1, opacity: 1, on_top: false })),
    looksPerCluster: 16,
    blend: { clusters: blendedClusters, levels: 6 },
    rows: Uint8Array.from(frames.flatMap(({ rows = [] }) => rows)),
    codes: Uint16Array.from(frames.flatMap(({ codes = [] }) => codes)),
    ends: Uint32Array.from(ends),
  };
  return new Timeline(/** @type {Py.PackedScene} */ (scene), 3);
}

/** @param {Py.Layer["kind"]} kind @param {Rows} rows @param {number[]} spans */
function layerOf(kind, rows, spans, glides = true) {
  const arrays = { rows: Float64Array.from(rows.flat()), spans: Uint32Array.from(spans) };
  return /** @type {Py.Layer} */ ({ kind, glides, ...arrays });
}

const FRAMES = [
  {},
  { rows: [0, 2, 0], codes: [code(0), code(1, 1), code(2)] }, // one point twice
  { codes: [code(1), code(1), code(0, 1)] },
  {},
  { rows: [1], codes: [code(-1, 1)] },
];
const CLUSTERS = ["-1,-1,-1", "2,-1,1", "1,1,0", "1,1,0", "1,-1,0"];

test("a frame is the same from whichever frame it is reached", () => {
  const timeline = timelineOf(FRAMES);
  for (const from of FRAMES.keys())
    for (const to of FRAMES.keys()) {
      timeline.seek(from);
      timeline.seek(to);
      assert.equal(String([0, 1, 2].map((point) => timeline.clusterOf(point))), CLUSTERS[to], `${from} to ${to}`);
    }
});

test("looks are counted, forwards and back", () => {
  const timeline = timelineOf(FRAMES);
  const countsAt = (/** @type {number} */ frame) => {
    timeline.seek(frame);
    return `${timeline.lookCounts.subarray(0, 2)} ${timeline.lookOf(1).name}`;
  };
  assert.deepEqual([0, 4, 1, 0].map(countsAt), ["3,0 plain", "1,2 core", "2,1 plain", "3,0 plain"]);
});

test("the version changes only when a point does", () => {
  const timeline = timelineOf(FRAMES);
  const versions = [2, 3, 4].map((frame) => {
    timeline.seek(frame);
    return timeline.version;
  });
  assert.equal(versions[1], versions[0]);
  assert.notEqual(versions[2], versions[1]);
});

test("a blended point belongs to its leading cluster", () => {
  const mostlyTwo = 3 + (2 * 3 + 1) * 6 + 4;
  const timeline = timelineOf([{ codes: [code(mostlyTwo), code(1), 0] }], 3);
  timeline.seek(0);
  assert.equal(String([0, 1, 2].map((point) => timeline.clusterOf(point))), "2,1,-1");
});

test("a jump lands on the next chapter, or else on an end", () => {
  const timeline = timelineOf([{}, {}, { chapter: true }, {}, {}]);
  const jumpsFrom = (/** @type {number} */ frame) => {
    timeline.seek(frame);
    return `${timeline.chapter(-1)} ${timeline.chapter(1)}`;
  };
  assert.deepEqual([1, 2, 3].map(jumpsFrom), ["0 2", "0 4", "2 4"]);
});

test("shapes glide between frames", async (t) => {
  const timeline = timelineOf([{}, {}]);
  timeline.seek(1);
  const halfway = (/** @type {Py.Layer} */ layer) => timeline.rowsOf(layer, { from: 0, glide: 0.5 }).join(" ");
  const [before, after] = [
    [0, 0, 2, 0],
    [4, 8, 6, 1],
  ];

  await t.test("a circle moves and grows, and takes its new colour at once", () =>
    assert.equal(halfway(layerOf("circles", [before, after], [0, 1, 1, 2])), "2,4,4,1"),
  );
  await t.test("not if the layer is not meant to", () =>
    assert.equal(halfway(layerOf("circles", [before, after], [0, 1, 1, 2], false)), "4,8,6,1"),
  );
  await t.test("not if their number has changed", () =>
    assert.equal(halfway(layerOf("circles", [before, after], [0, 1, 0, 2])), "0,0,2,0 4,8,6,1"),
  );
  await t.test("only a new segment grows", () => {
    const segments = [before, after].map((row) => [...row, 0]);
    assert.equal(halfway(layerOf("segments", segments, [0, 1, 0, 2])), "0,0,2,0,0 4,8,5,4.5,0");
  });
});

test("a layer without frames shows its one span", () => {
  assert.deepEqual(shapesOf(layerOf("spots", [[4], [5], [6]], [1, 3]))[1], [[5], [6]]);
});
