// Sends a file to the server, and says how that is going.

import { element, setText } from "../dom.js";
import { route } from "../server/routes.js";

const RETRY_MS = 2000;
const QUIET_MS = 400; // a quicker upload needs no words

const words = element("span");
const button = element("button", { type: "button" });
export const notice = element("div", { class: "upload-notice", role: "status", hidden: "" }, words, button);

// `texts` are those of storage.toml. Without `cancel`, the button just closes the notice.
/** @param {Texts} texts @param {string} key @param {Record<string, string | number>} values
 * @param {() => void} [cancel] */
export function tell(texts, key, values, cancel) {
  setText(
    words,
    texts[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name])),
  );
  setText(button, cancel ? texts.cancel : texts.close);
  button.onclick = cancel ?? (() => (notice.hidden = true));
  notice.hidden = false;
}

// Tries until the server has the file, refuses it, or `signal` aborts. Returns whether the server has it.
// `server()` gives the session's id, language and texts, which change if the server restarts.
/** @param {string} id @param {Blob} blob @param {string} name @param {() => Server} server */
export async function sendFile(id, blob, name, server, controller = new AbortController()) {
  const { signal } = controller;
  const began = performance.now();
  /** @param {string} key @param {number} percent */
  const report = (key, percent) =>
    performance.now() - began > QUIET_MS && tell(server().texts, key, { name, percent }, () => controller.abort());
  const timer = setTimeout(() => report("sending", 0), QUIET_MS + 1);
  let answer = await put(id, blob, server(), signal, (percent) => report("sending", percent));
  // No answer; a server that has restarted, and will soon start a new session; or a proxy with no server behind it.
  while (!signal.aborted && [0, 404, 502].includes(answer.status)) {
    clearTimeout(timer);
    tell(server().texts, "interrupted", { name }, () => controller.abort());
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
    if (!signal.aborted) answer = await put(id, blob, server(), signal, (percent) => report("sending", percent));
  }
  clearTimeout(timer);
  notice.hidden = true;
  const why = answer.status === 503 ? answer.responseText : "";
  if (answer.status !== 204 && !signal.aborted) tell(server().texts, "refused", { name, why });
  return answer.status === 204;
}

// `fetch` cannot report an upload's progress.
/** @type {(id: string, blob: Blob, server: Server, signal: AbortSignal,
 *   onProgress: (percent: number) => void) => Promise<XMLHttpRequest>} */
function put(id, blob, { session, language }, signal, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", route(`file/${id}?language=${language}`));
    request.setRequestHeader("X-Session", session);
    request.upload.onprogress = ({ loaded }) => onProgress(Math.floor((100 * loaded) / (blob.size || 1)));
    request.onloadend = () => resolve(request);
    signal.addEventListener("abort", () => request.abort());
    request.send(blob);
  });
}
