// Asks Python about the run on screen, over a stream of its own. questions.py answers.

import { unpack } from "./unpack.js";

const SETTLE_MS = 120; // a slider that is still moving asks no questions

// Returns a function that hangs up. Unless that is called, `onEnd` follows the last answer.
export function ask(connection, tab, query, onAnswer, onEnd) {
  const scenes = () => String(connection.players.map(({ message }) => message.sceneId));
  const askedAbout = scenes();
  let [stream, hasHungUp] = [null, false];

  // Whether the question is dealt with.
  const listen = ([run, other]) =>
    new Promise((resolve) => {
      if (hasHungUp || !run || scenes() !== askedAbout) return resolve(true);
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
  const start = () => connection.withRuns(listen).then(() => hasHungUp || onEnd());
  const timer = setTimeout(start, connection.askedAt + SETTLE_MS - performance.now());

  return () => {
    hasHungUp = true;
    clearTimeout(timer);
    stream?.close();
  };
}
