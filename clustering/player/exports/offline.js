// Starts the player in a page that holds everything. offline_page.py writes that page.

import { element } from "../dom.js";
import { Player } from "../player.js";
import { unpack } from "../server/unpack.js";
import { offerPictures } from "./exports.js";
import { readOnly } from "./read_only.js";

async function unzipped(/** @type {string} */ id) {
  const { body } = await fetch(document.getElementById(id)?.textContent ?? "");
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")));
}

document.head.append(element("script", {}, await (await unzipped("plotly")).text()));
const run = /** @type {Pane} */ (unpack(new Uint8Array(await (await unzipped("run")).arrayBuffer())));
const pane = { ...readOnly(run), opening: run.opening };

const player = new Player(document.getElementsByTagName("main")[0]);
offerPictures(player);
player.show(pane, true);
player.root.ariaBusy = "false";
for (const input of player.controls.node.querySelectorAll("input, select")) input.setAttribute("disabled", "");
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.show(pane, true));
