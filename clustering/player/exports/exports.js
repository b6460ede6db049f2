// Saves the step as a picture, and the run as a GIF or as a page that plays offline.

import { element } from "../dom.js";
import { Slide } from "./slide.js";

const MOST_VECTOR_POINTS = 20_000;
const PNG_SCALE = 2;
const LAST_FRAME_MS = 2500;
const KEEP_FILE_MS = 60_000; // a browser may read it some time after the click

// These need nothing but the browser.
export function offerPictures(player) {
  const offer = (name, extension, make) =>
    player.menu.add(name, async ({ report }) => {
      if (!player.timeline.frame.says.length) return ["exports.no_run"];
      report(["exports.drawing"]);
      const fileName = `${player.message.fileStem}-step-${player.timeline.index}.${extension}`;
      save(await Slide.of(player, { asOnScreen: true }, make), fileName);
    });
  offer("exports.png", "png", (slide) => slide.png(MOST_VECTOR_POINTS, PNG_SCALE));
  offer("exports.svg", "svg", (slide) => new Blob([slide.svg(MOST_VECTOR_POINTS)], { type: "image/svg+xml" }));
}

// These need the server that has the run.
export function offerRun(player, connection) {
  const fail = (reason) => {
    throw Object.assign(new Error("The server gave no file."), { sentence: [`exports.${reason}`] });
  };
  const request = async ({ sceneId }, path, options) => {
    const file = await connection.withRuns(async ([run]) => {
      if (!run || sceneId !== player.message.sceneId) fail("no_run");
      const address = new URL(`export/${run}/${path}`, import.meta.url);
      const response = await fetch(address, options).catch(() => fail("no_server"));
      if (response.status === 404) return null;
      if (response.status === 503) fail("busy");
      return response.ok ? response.blob() : fail(response.status === 413 ? "too_large" : "failed");
    });
    return file ?? fail("no_run");
  };

  player.menu.add("exports.gif", async ({ signal, report }) => {
    const { message, timeline, transport } = player;
    const steps = spread(timeline.last, message.mostGifFrames);
    const stepMs = 1000 / (timeline.scene.stepsPerSecond * Number(transport.speed.value));
    const body = [];
    await Slide.of(player, { asOnScreen: false }, async (slide) => {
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
    save(await request(message, "gif", { method: "POST", body: new Blob(body), signal }), `${message.fileStem}.gif`);
    if (steps.length <= timeline.last) return ["exports.thinned", { count: steps.length, total: timeline.last + 1 }];
  });

  player.menu.add("exports.html", async ({ signal, report }) => {
    const { message } = player;
    report(["exports.packing"]);
    const query = new URLSearchParams({ language: message.language, ...player.viewQuery() });
    save(await request(message, `html?${query}`, { signal }), `${message.fileStem}.html`);
  });
}

// At most `most` evenly spaced steps, from the first to the last.
function spread(last, most) {
  const count = Math.min(last + 1, most);
  return Array.from({ length: count }, (_, index) => Math.round((index * last) / Math.max(count - 1, 1)));
}

// As gif.py reads it.
function frameHeader(bytes, milliseconds) {
  const header = new DataView(new ArrayBuffer(8));
  header.setUint32(0, bytes, true);
  header.setUint32(4, milliseconds, true);
  return header;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
