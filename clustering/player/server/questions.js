// Asks Python about the run on screen, over a stream of its own. questions.py answers.

import { route } from "./routes.js";
import { unpack } from "./unpack.js";

const SETTLE_MS = 120; // a slider that is still moving asks no questions

/** @type {(connection: Connection, ...question: Parameters<Question>) => ReturnType<Question>} */
export function ask(connection, tab, query, onAnswer, onEnd) {
  const scenes = () => String(connection.panes.map(({ sceneId }) => sceneId));
  const askedAbout = scenes();
  /** @type {EventSource | undefined} */ let stream;
  let isCancelled = false;

  // Whether the question is dealt with.
  const listen = (/** @type {Pane["runId"][]} */ [run, other]) =>
    new Promise((resolve) => {
      if (isCancelled || !run || scenes() !== askedAbout) return resolve(true);
      const search = new URLSearchParams(other ? [...query, ["other", other]] : query);
      let answered = false;
      stream = new EventSource(route(`ask/${run}/${tab}?${search}`));
      stream.onmessage = ({ data }) => {
        answered = true;
        onAnswer(/** @type {Reply} */ (unpack(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)))));
      };
      stream.onerror = () => {
        stream?.close(); // the stream has ended, and would otherwise start again
        resolve(answered);
      };
    });
  const start = () => connection.withRuns(listen).then(() => isCancelled || onEnd());
  const timer = setTimeout(start, connection.askedAt + SETTLE_MS - performance.now());

  return () => {
    isCancelled = true;
    clearTimeout(timer);
    stream?.close();
  };
}
