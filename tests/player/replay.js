// Plays timelines for `replay` in scenes.py, until its input ends.
// In: a length, then a packed scene. Out: for each frame, each point's cluster, then each point's look.

import { Timeline } from "../../clustering/player/run/timeline.js";
import { unpack } from "../../clustering/player/server/unpack.js";

function replay(/** @type {Uint8Array} */ bytes) {
  const { scene, size } = /** @type {{ scene: Py.PackedScene, size: number }} */ (unpack(bytes));
  const timeline = new Timeline(scene, size);
  for (let frame = 0; frame <= timeline.last; frame++) {
    timeline.seek(frame);
    const state = new Int32Array(2 * size);
    for (let point = 0; point < size; point++) {
      state[point] = timeline.clusterOf(point);
      state[size + point] = scene.looks.indexOf(timeline.lookOf(point));
    }
    process.stdout.write(new Uint8Array(state.buffer));
  }
}

let unread = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  unread = Buffer.concat([unread, chunk]);
  if (unread.length < 4 || unread.length < 4 + unread.readUInt32LE()) continue;
  replay(unread.subarray(4));
  unread = Buffer.alloc(0);
}
