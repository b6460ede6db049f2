// Tells each new session what work this browser has kept, and saves what Python sends back. See storage.py.

import { element, setName, setText } from "./dom.js";
import { onReconnect, rerunPage } from "./server/streamlit.js";
import { browserId, forget, keptWork, onOtherTab, save, sync, wouldLoseWork } from "./storage/saved_work.js";
import { fileStore, randomId } from "./storage/store.js";
import { notice, sendFile, tell } from "./storage/upload.js";

/** @type {Server} */ let server; // from the first message on
/** @type {Component<unknown>["setStateValue"]} */ let setStateValue;
/** @type {(StorageMessage & { number: number })[]} */ let outbox = []; // those that Python has not dealt with yet
let revision = 0;
let addressId = "";
let messageCount = 0;
let isSupplying = false;
/** @type {AbortController | null} */ let upload = null; // the controller of the one under way

const about = element("p");
const warning = element("small");
const forgetButton = element("button", { type: "button", click: forget });
const panel = element("div", { class: "kept-work", role: "dialog", popover: "" }, about, forgetButton, warning);
const opener = element("button", { type: "button", class: "kept-work-opener" });
opener.innerHTML = '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="M5 7h14M10 4h4M7 7l1 13h8l1-13"/></svg>';
opener.popoverTargetElement = panel;

// Streamlit calls this for the component that is on every page, and for those that end a script or fragment.
export function mount(/** @type {Component<StorageData>} */ { data, parentElement, setStateValue: setValue }) {
  if (data.channel) {
    const isNew = data.session !== server?.session;
    [server, setStateValue] = [{ session: data.session, ...data.channel }, setValue];
    showControl(parentElement, server.texts);
    if (isNew) greet();
    if (server.wanted.length) supply(server.wanted);
  }
  if (data.session !== server?.session || data.revision <= revision) return;
  revision = data.revision;
  if (data.address && data.address[0] !== addressId) {
    addressId = data.address[0];
    history.replaceState(history.state, "", location.pathname + (data.address[1] && `?${data.address[1]}`));
  }
  if (!data.state) return;
  const handled = outbox.filter(({ number }) => number <= data.handled);
  outbox = outbox.filter((message) => !handled.includes(message));
  save(
    data.state,
    handled.flatMap((message) => message.upload?.[1].id ?? []),
  );
}

/** `kind` is for Python, and `limit` is in megabytes. @param {File} file @param {string} kind @param {number} limit */
export async function uploadFile(file, kind, limit) {
  const { name } = file;
  if (file.size > limit * 2 ** 20) return tell(server.texts, "too_large", { name, limit });
  upload?.abort();
  const controller = new AbortController();
  upload = controller;
  // A copy, which cannot change or vanish as the file on disk can.
  const blob = await file.arrayBuffer().then(
    (bytes) => new Blob([bytes]),
    () => tell(server.texts, "unreadable", { name }),
  );
  const id = randomId();
  if (blob && (await sendFile(id, blob, name, () => server, controller))) {
    fileStore.put(id, blob);
    post({ upload: [kind, { id, name }] });
  }
  if (upload === controller) upload = null;
}

async function greet() {
  revision = 0;
  const uploads = outbox.filter((message) => message.upload);
  const { tab, documents } = await keptWork();
  const greeting = { greeting: { browser: browserId, search: location.search, tab }, documents };
  outbox = [greeting, ...uploads].map((message) => ({ ...message, number: ++messageCount }));
  flush();
}

function post(/** @type {StorageMessage} */ message) {
  outbox.push({ ...message, number: ++messageCount });
  flush();
}

// Python deals with each number once, so sending a message again is safe.
function flush() {
  setStateValue("outbox", { session: server.session, messages: outbox, sentAt: performance.now() });
}

async function supply(/** @type {string[]} */ ids) {
  if (isSupplying) return;
  isSupplying = true;
  const lacks = [];
  for (const id of ids) {
    const blob = await fileStore.get(id);
    if (!(blob && (await sendFile(id, blob, server.texts.your_work, () => server)))) lacks.push(id);
  }
  for (const message of outbox) message.lacks = [...(message.lacks ?? []), ...lacks];
  isSupplying = false;
  flush();
}

/** @param {HTMLElement} parent @param {Texts} texts */
function showControl(parent, texts) {
  if (opener.parentNode !== parent) parent.append(opener, panel, notice);
  for (const node of [opener, panel]) setName(node, texts.title);
  setText(about, texts.about);
  setText(forgetButton, texts.forget);
  setText(warning, texts.forget_help);
}

onOtherTab((documents) => server && post({ documents }));

// A server that has restarted, or has closed our session, takes no request until it has run the whole page.
onReconnect(() => {
  rerunPage();
  sync();
});

addEventListener("beforeunload", (event) => {
  if (upload || outbox.some((message) => message.upload) || wouldLoseWork()) event.preventDefault();
});
