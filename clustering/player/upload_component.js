// The Upload button, which also takes a file that is dropped on it.

import { element, setText } from "./dom.js";
import { uploadFile } from "./storage_component.js";

/** @param {Component<{ kind: string, caption: string, limit: number }>} component */
export function mount({ data, parentElement }) {
  const button = parentElement.querySelector("button") ?? makeButton(parentElement);
  const input = parentElement.getElementsByTagName("input")[0];
  const take = (/** @type {File | undefined} */ file) => file && uploadFile(file, data.kind, data.limit);
  setText(button.getElementsByTagName("span")[0], data.caption);
  input.onchange = () => {
    take(input.files?.[0]);
    input.value = ""; // so that the same file can be sent again once it is mended
  };
  button.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  };
}

function makeButton(/** @type {HTMLElement} */ parent) {
  const input = element("input", { type: "file", hidden: "" });
  const dragover = (/** @type {DragEvent} */ event) => event.preventDefault();
  const button = element("button", { type: "button", class: "upload", click: () => input.click(), dragover });
  button.innerHTML =
    '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 16V5M7 10l5-5 5 5M5 16v3h14v-3"/></svg><span></span>';
  parent.append(button, input);
  return button;
}
