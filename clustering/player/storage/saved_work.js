// The visitor's work, as this browser keeps it: the tab's state and its files, and the documents
// (drawings and lessons) that all tabs share. Only Python knows what is inside any of them.

import { route } from "../server/routes.js";
import { browserStore, fileStore, PREFIX, randomId, tabStore } from "./store.js";

const DOCUMENT = "document/";

// Forgetting changes this id. A tab that was closed meanwhile, and is opened again, then forgets too.
export const browserId = String(browserStore.get("browser") ?? randomId());
browserStore.set("browser", browserId);
if (tabStore.get("browser") !== browserId) tabStore.clear();
tabStore.set("browser", browserId);

let tab = /** @type {{ state: string | null, files: string[] }} */ (tabStore.get("tab") ?? { state: null, files: [] });
const unwritten = /** @type {Documents} */ (tabStore.get("unwritten") ?? {}); // changed, but we lack their files
/** @type {Record<string, string | null>} */ const noted = {}; // the id of this tab's latest change to each document
let isTooLarge = false;
let isTabStored = true;
let isForgetting = false;
let syncing = Promise.resolve();
const storedFiles = new Set();

/** @param {string} name */
const storedDocument = (name) => /** @type {Documents[string]} */ (browserStore.get(DOCUMENT + name));

/** @returns {Documents} */
function documents() {
  const names = browserStore.keys(DOCUMENT).map((key) => key.slice(DOCUMENT.length));
  return { ...Object.fromEntries(names.map((name) => [name, storedDocument(name)])), ...unwritten };
}

export async function keptWork() {
  if (Object.keys(unwritten).length) await sync();
  const all = documents();
  fileStore.deleteUnused([...tab.files, ...Object.values(all).map((entry) => entry?.id)]);
  return { tab: tab.state, documents: all };
}

// `sent` are the ids of uploads that Python has dealt with. Those that it did not keep are deleted.
/** @param {TabState} tabState @param {string[]} sent */
export function save({ tab: state, files, documents: changes, hasUnsaved }, sent) {
  if (isForgetting) return;
  for (const id of [...tab.files, ...sent]) if (!files.includes(id)) fileStore.delete(id);
  tab = { state, files };
  isTooLarge = hasUnsaved;
  for (const [name, entry] of Object.entries(changes)) {
    if (noted[name] === (entry?.id ?? null)) continue;
    [noted[name], unwritten[name]] = [entry?.id ?? null, entry];
  }
  isTabStored = tabStore.set("tab", tab) && tabStore.set("unwritten", unwritten);
  if (isFileMissing()) sync();
}

export function wouldLoseWork() {
  return !isForgetting && (isTooLarge || isFileMissing() || (!isTabStored && tab.files.length > 0));
}

function isFileMissing() {
  return Object.keys(unwritten).length > 0 || tab.files.some((id) => !storedFiles.has(id));
}

// Fetches and stores the files that we lack. If the connection is down, that waits for the next call.
export function sync() {
  syncing = syncing.then(writeFiles).catch(() => {});
  return syncing;
}

async function writeFiles() {
  for (const id of tab.files) await store(id);
  for (const [name, entry] of Object.entries(unwritten)) {
    const outcome = entry ? await store(entry.id) : "stored";
    if (isForgetting) return;
    const replaced = storedDocument(name);
    // A document is named only once its file is on disk, so that it is always whole.
    if (outcome === "stored" && browserStore.set(DOCUMENT + name, entry)) {
      if (replaced && replaced.id !== entry?.id) fileStore.delete(replaced.id);
    } else if (outcome !== "gone") continue;
    if (unwritten[name] === entry) delete unwritten[name];
    tabStore.set("unwritten", unwritten);
  }
}

async function store(/** @type {string} */ id) {
  if (storedFiles.has(id)) return "stored";
  if (!(await fileStore.touch(id))) {
    let blob = await fileStore.get(id);
    if (!blob) {
      const response = await fetch(route(`file/${id}`));
      if (response.status !== 200) return response.ok ? "gone" : "failed";
      blob = await response.blob();
    }
    if (isForgetting || !(await fileStore.put(id, blob))) return "failed";
  }
  storedFiles.add(id);
  return "stored";
}

// Calls `act` with each change that another tab makes to the documents.
export function onOtherTab(/** @type {(changed: Documents) => void} */ act) {
  addEventListener("storage", ({ key }) => {
    if (browserStore.get("browser") !== browserId) return startAfresh();
    if (!key?.startsWith(PREFIX + DOCUMENT)) return;
    const name = key.slice(PREFIX.length + DOCUMENT.length);
    act({ [name]: storedDocument(name) });
  });
}

export async function forget() {
  isForgetting = true;
  await fileStore.clear();
  browserStore.clear();
  browserStore.set("browser", randomId());
  const request = { method: "POST", headers: { "X-Browser": browserId } };
  await fetch(route("forget"), request).catch(() => {});
  startAfresh();
}

function startAfresh() {
  isForgetting = true;
  tabStore.clear();
  location.replace(location.pathname);
}
