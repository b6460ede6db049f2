// The browser's own storage. Small values are JSON in localStorage or sessionStorage, and files are in IndexedDB.
// Any of them may be blocked or full, so each write says whether it worked.

export const PREFIX = "clustering-explorer/";
const UNUSED_FILE_MS = 24 * 3600 * 1000; // after which the upload of a tab that was closed is deleted

/** @template T @param {() => T} act @param {T} otherwise */
function attempt(act, otherwise) {
  try {
    return act();
  } catch {
    return otherwise;
  }
}

function area(/** @type {"localStorage" | "sessionStorage"} */ name) {
  const keys = (start = "") =>
    attempt(() => Object.keys(window[name]), [])
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  /** @param {string} key @param {unknown} value */
  const set = (key, value) =>
    attempt(() => {
      if (value === null) window[name].removeItem(PREFIX + key);
      else window[name].setItem(PREFIX + key, JSON.stringify(value));
      return true;
    }, false);
  /** @type {(key: string) => unknown} */
  const get = (key) => attempt(() => JSON.parse(window[name].getItem(PREFIX + key) ?? "null"), null);
  return { keys, get, set, clear: () => keys().map((key) => set(key, null)) };
}

export const browserStore = area("localStorage");
export const tabStore = area("sessionStorage");

// `crypto.randomUUID` needs HTTPS, which a class server may not have.
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {Promise<IDBDatabase | null>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open(`${PREFIX}files`, 1);
  opening.onupgradeneeded = () => ["files", "used"].map((name) => opening.result.createObjectStore(name));
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
}).catch(() => null);

// The result of the request that `use` returns, or undefined if anything fails.
/** @template T @param {(files: IDBObjectStore, used: IDBObjectStore) => IDBRequest<T> | void} use
 * @returns {Promise<T | undefined>} */
async function transact(use) {
  const opened = await database;
  if (!opened) return undefined;
  return new Promise((resolve) => {
    const transaction = opened.transaction(["files", "used"], "readwrite");
    const request = use(transaction.objectStore("files"), transaction.objectStore("used"));
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => resolve(undefined);
  }).catch(() => undefined);
}

/** @type {Map<string, Blob>} */ const inMemory = new Map(); // files that IndexedDB does not have, or not yet

export const fileStore = {
  get: async (/** @type {string} */ id) => inMemory.get(id) ?? transact((files) => files.get(id)),

  // Whether the file is on disk. Asking counts as using it.
  touch: async (/** @type {string} */ id) =>
    Boolean(
      await transact((files, used) => {
        used.put(Date.now(), id);
        return files.count(id);
      }),
    ),

  /** @param {string} id @param {Blob} blob */
  async put(id, blob) {
    inMemory.set(id, blob);
    const isStored = await transact((files, used) => {
      used.put(Date.now(), id);
      return files.put(blob, id);
    });
    if (isStored) inMemory.delete(id);
    return Boolean(isStored);
  },

  delete(/** @type {string} */ id) {
    inMemory.delete(id);
    return transact((...stores) => stores.map((store) => store.delete(id))[0]);
  },

  deleteUnused: (/** @type {unknown[]} */ wanted) =>
    transact((files, used) => {
      const request = used.openCursor();
      request.onsuccess = () => {
        const cursor = request.result;
        if (!cursor) return;
        if (cursor.value < Date.now() - UNUSED_FILE_MS && !wanted.includes(cursor.key))
          for (const store of [files, used]) store.delete(cursor.key);
        cursor.continue();
      };
    }),

  clear: () => transact((...stores) => stores.map((store) => store.clear())[0]),
};
