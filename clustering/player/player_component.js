// Loads the player into Streamlit's page.

import { element } from "./dom.js";
import { offerPictures, offerRun } from "./exports/exports.js";
import { Player } from "./player.js";
import { Connection } from "./server/connection.js";
import { ask } from "./server/questions.js";
import { fetchFile, route } from "./server/routes.js";
import { isOnline, onReconnect } from "./server/streamlit.js";
import { SavedViews } from "./storage/saved_views.js";
import { Comparison } from "./teaching/comparison.js";

const STYLES = "player plot/layers teaching/comparison exports/exports panels/figures panels/listing teaching/predict";
const LEAVING_MS = 250;

/** @param {"link" | "script"} tag @param {Texts} attributes */
function load(tag, attributes) {
  return new Promise((resolve, reject) =>
    document.head.append(element(tag, { ...attributes, load: resolve, error: reject })),
  );
}

const loading = Promise.all([
  ...STYLES.split(" ").map((name) => load("link", { rel: "stylesheet", href: route(`${name}.css`) })),
  load("script", { src: route("plotly.min.js") }),
]);

// Streamlit takes the component away for a moment when two of its runs overlap. So the players belong to
// the page, not to the component: they keep their step, and any request that is still to be answered.
const holder = element("div");
/** @type {ReturnType<typeof openPage> | null} */ let page = null;

// Streamlit calls this for each message.
export async function mount(/** @type {Component<Uint8Array>} */ { data, parentElement, setStateValue }) {
  await loading;
  if (!parentElement.isConnected) return;
  closeIfLeft();
  page ??= openPage();
  const hasMoved = holder.parentNode !== parentElement;
  if (hasMoved) parentElement.append(holder);
  page.connection.receive(data, (request) => setStateValue("request", request), hasMoved);
}

// The first message says whether the page has one player or two.
function openPage() {
  /** @type {Player | Comparison | undefined} */ let shown;
  /** @type {Question} */ const question = (...details) => ask(connection, ...details);
  /** @type {Connection} */ const connection = new Connection({
    isOnline,
    fetchFile,
    show(panes, isLatest, comparison) {
      shown ??= comparison ? new Comparison(holder, senderFor, question) : makePlayer(panes[0]);
      if (shown instanceof Player) shown.show(panes[0], isLatest);
      else if (comparison) shown.show(panes, comparison, isLatest);
    },
    showBusy(isBusy) {
      for (const { root } of shown instanceof Player ? [shown] : (shown?.players ?? [])) root.ariaBusy = `${isBusy}`;
    },
  });
  /** @type {(side: string) => Ask} */
  const senderFor = (side) => (change, how) => connection.request(side, change, how?.dragging);
  const makePlayer = (/** @type {Pane} */ pane) => {
    const player = new Player(holder, { send: senderFor("a"), question, savedViews: new SavedViews() });
    if (!pane.fileStem) return player; // the image page has a download of its own
    offerPictures(player);
    offerRun(player, connection);
    return player;
  };
  const stopWatching = onReconnect(() => connection.reconnected());
  const close = () => {
    stopWatching();
    connection.close();
    shown?.remove();
  };
  return { path: location.pathname, connection, close };
}

function closeIfLeft() {
  if (page?.path === location.pathname) return;
  page?.close();
  page = null;
}

setInterval(closeIfLeft, LEAVING_MS);
