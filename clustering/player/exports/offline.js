// Starts the player in a page that holds everything. offline_page.py writes that page.

import { element } from "../dom.js";
import { offerPictures } from "./exports.js";
import { Player } from "../player.js";
import { readOnly } from "./read_only.js";
import { unpack } from "../server/unpack.js";

async function unzipped(id) {
  const { body } = await fetch(document.getElementById(id).textContent);
  return new Response(body.pipeThrough(new DecompressionStream("gzip")));
}

document.head.append(element("script", {}, await (await unzipped("plotly")).text()));
const run = unpack(new Uint8Array(await (await unzipped("run")).arrayBuffer()));
const message = { ...readOnly(run), opening: run.opening };

const player = new Player(document.querySelector("main"));
offerPictures(player);
player.show(message, true);
player.root.ariaBusy = false;
for (const input of player.controls.node.querySelectorAll("input, select")) input.disabled = true;
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.show(message, true));
