// Saves the step as a picture, and the run as a GIF or as a page that plays offline.

import { element } from "../dom.js";
import { route } from "../server/routes.js";
import { Slide } from "./slide.js";

const MOST_VECTOR_POINTS = 20_000;
const PNG_SCALE = 2;
const LAST_FRAME_MS = 2500;
const KEEP_FILE_MS = 60_000; // a browser may read it some time after the click

// These need nothing but the browser.
export function offerPictures(/** @type {Player} */ player) {
  /** @param {string} name @param {string} extension @param {(slide: Slide) => Blob | Promise<Blob>} make */
  const offer = (name, extension, make) =>
    player.menu.add(name, async ({ report }) => {
      const { root, pane, plot, tabs, predict, lessonBar } = player;
      const { frame, index: step } = player.run.timeline;
      if (!frame.says.length) return ["exports.no_run"];
      report(["exports.drawing"]);
      const onScreen = { step, tabs, predict, lesson: lessonBar.node.hidden ? undefined : lessonBar.lesson };
      const picture = await Slide.of(root, pane, plot.axes.range, onScreen, make);
      save(picture, `${pane.fileStem}-step-${step}.${extension}`);
    });
  offer("exports.png", "png", (slide) => slide.png(MOST_VECTOR_POINTS, PNG_SCALE));
  offer("exports.svg", "svg", (slide) => new Blob([slide.svg(MOST_VECTOR_POINTS)], { type: "image/svg+xml" }));
}

/** These need the server that has the run. @param {Player} player @param {Connection} connection */
export function offerRun(player, connection) {
  /** @type {(reason: string) => never} */
  const fail = (reason) => {
    throw Object.assign(new Error("The server gave no file."), { sentence: [`exports.${reason}`] });
  };
  /** @param {Pane} pane @param {string} path @param {RequestInit} options */
  const request = async ({ sceneId }, path, options) => {
    const file = await connection.withRuns(async ([run]) => {
      if (!run || sceneId !== player.pane.sceneId) fail("no_run");
      const response = await fetch(route(`export/${run}/${path}`), options).catch(() => fail("no_server"));
      if (response.status === 404) return null;
      if (response.status === 503) fail("busy");
      return response.ok ? response.blob() : fail(response.status === 413 ? "too_large" : "failed");
    });
    return file ?? fail("no_run");
  };

  player.menu.add("exports.gif", async ({ signal, report }) => {
    const { root, pane, plot } = player;
    const { timeline, stepMs } = player.transport;
    const steps = spread(timeline.last, pane.mostGifFrames ?? Infinity);
    /** @type {BlobPart[]} */ const body = [];
    await Slide.of(root, pane, plot.axes.range, null, async (slide) => {
      for (const [index, step] of steps.entries()) {
        signal.throwIfAborted();
        report(["exports.drawing"], index / steps.length);
        await slide.goTo(step);
        const png = await slide.png(0, 1);
        body.push(
          frameHeader(png.size, step === timeline.last ? LAST_FRAME_MS : (steps[index + 1] - step) * stepMs),
          png,
        );
      }
    });
    report(["exports.encoding"]);
    save(await request(pane, "gif", { method: "POST", body: new Blob(body), signal }), `${pane.fileStem}.gif`);
    if (steps.length <= timeline.last) return ["exports.thinned", { count: steps.length, total: timeline.last + 1 }];
  });

  player.menu.add("exports.html", async ({ signal, report }) => {
    const { pane } = player;
    report(["exports.packing"]);
    const query = new URLSearchParams({ language: pane.language, ...player.viewQuery() });
    save(await request(pane, `html?${query}`, { signal }), `${pane.fileStem}.html`);
  });
}

/** At most `most` evenly spaced steps, from the first to the last. @param {number} last @param {number} most */
function spread(last, most) {
  const count = Math.min(last + 1, most);
  return Array.from({ length: count }, (_, index) => Math.round((index * last) / Math.max(count - 1, 1)));
}

/** As gif.py reads it. @param {number} bytes @param {number} milliseconds */
function frameHeader(bytes, milliseconds) {
  const header = new DataView(new ArrayBuffer(8));
  header.setUint32(0, bytes, true);
  header.setUint32(4, milliseconds, true);
  return header;
}

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
