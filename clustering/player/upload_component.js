// The Upload button, which also takes a file that is dropped on it.

import { element, setText } from "./dom.js";
import { uploadFile } from "./storage_component.js";

export function mount({ data, parentElement }) {
  const button = parentElement.querySelector(".upload") ?? makeButton(parentElement);
  const input = parentElement.querySelector("input");
  const take = (file) => file && uploadFile(file, data.kind, data.limit);
  setText(button.lastChild, data.caption);
  input.onchange = () => {
    take(input.files[0]);
    input.value = ""; // so that the same file can be sent again once it is mended
  };
  button.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };
}

function makeButton(parent) {
  const input = element("input", { type: "file", hidden: "" });
  const dragover = (event) => event.preventDefault();
  const button = element("button", { type: "button", class: "upload", click: () => input.click(), dragover });
  button.innerHTML =
    '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 16V5M7 10l5-5 5 5M5 16v3h14v-3"/></svg><span></span>';
  parent.append(button, input);
  return button;
}
