// Asks Python about the run on screen, over a stream of its own. questions.py answers.

import { unpack } from "./unpack.js";

const SETTLE_MS = 120; // a slider that is still moving asks no questions

// Returns a function that cancels. Unless that is called, `onEnd` follows the last answer.
export function ask(connection, tab, query, onAnswer, onEnd) {
  const scenes = () => String(connection.players.map(({ message }) => message.sceneId));
  const askedAbout = scenes();
  let [stream, isCancelled] = [null, false];

  // Whether the question is dealt with.
  const listen = ([run, other]) =>
    new Promise((resolve) => {
      if (isCancelled || !run || scenes() !== askedAbout) return resolve(true);
      const search = new URLSearchParams(other ? [...query, ["other", other]] : query);
      let answered = false;
      stream = new EventSource(new URL(`ask/${run}/${tab}?${search}`, import.meta.url));
      stream.onmessage = ({ data }) => {
        answered = true;
        onAnswer(unpack(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))));
      };
      stream.onerror = () => {
        stream.close(); // the stream has ended, and would otherwise start again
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
