import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { Connection } from "../../clustering/player/server/connection.js";

const CLOUD = { name: "the points" };
const SCENE = { name: "the first run" };

// As packing.py writes a message that has no arrays.
function packed(/** @type {object} */ message) {
  const json = Buffer.from(JSON.stringify(message));
  return Buffer.concat([new Uint8Array(Uint32Array.of(json.length).buffer), json]);
}

// Stands for both the page and Python, and notes what each is given.
class Page {
  /** @type {Py.Request[]} */ requests = [];
  /** @type {{ panes: Pane[], isLatest: boolean }[]} */ shown = [];
  /** @type {ConnectedPage["fetchFile"]} */ fetchFile = async () => null;
  online = true;
  isBusy = false;
  connection = new Connection({
    isOnline: () => this.online,
    fetchFile: (id) => this.fetchFile(id),
    show: (panes, isLatest) => this.shown.push({ panes, isLatest }),
    showBusy: (isBusy) => (this.isBusy = isBusy),
  });

  get lastRequest() {
    return this.requests[this.requests.length - 1];
  }

  get lastShown() {
    return this.shown[this.shown.length - 1];
  }

  /** @param {object[]} panes @param {string | null} answers */
  send(panes, answers, isNewComponent = false) {
    const whole = panes.map((pane) => ({ topic: "kmeans", cloudId: "c1", sceneId: "s1", colors: [0], ...pane }));
    const post = (/** @type {Py.Request} */ request) => this.requests.push(structuredClone(request));
    return this.connection.receive(packed({ panes: whole, answers, comparison: null }), post, isNewComponent);
  }

  answer(pane = {}) {
    return this.send([pane], this.lastRequest.id);
  }

  set(/** @type {Texts} */ settings, dragging = false) {
    this.connection.request("a", { settings }, dragging);
  }
}

/** @type {Page} */ let page;

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] });
  page = new Page();
  return page.send([{ cloud: CLOUD, scene: SCENE, runId: "r1" }], null);
});
afterEach(() => mock.timers.reset());

test("one request is in flight at a time, and the latest values win", async () => {
  page.set({ k: "2" }, true);
  page.set({ k: "3", seed: "7" }, true);
  page.set({ k: "4" });
  assert.deepEqual([page.requests.length, page.lastRequest.dragging, page.isBusy], [1, true, true]);
  await page.answer();
  assert.equal(page.lastShown.isLatest, false);
  assert.deepEqual([page.lastRequest.sides.a.settings, page.lastRequest.dragging], [{ k: "4", seed: "7" }, false]);
  await page.answer();
  assert.deepEqual([page.requests.length, page.lastShown.isLatest, page.isBusy], [2, true, false]);
});

test("the parts of a stroke are joined, and no edit is lost", async () => {
  page.set({});
  for (const [x, stroke] of [1, 1, 2].entries())
    page.connection.request("a", { edits: [{ tool: "spray", stroke, places: [[x, 0]] }] });
  page.connection.request("a", { edits: [{ tool: "undo" }] });
  await page.answer();
  const edits = page.lastRequest.sides.a.edits?.map(({ tool, places = [] }) => `${tool} ${places.join(" ")}`);
  assert.deepEqual(edits, ["spray 0,0 1,0", "spray 2,0", "undo "]);
});

test("an unanswered request is sent again under its id, ever more seldom, until it is answered", async () => {
  page.set({ k: "2" });
  const counts = [3999, 1, 7999, 1].map((milliseconds) => {
    mock.timers.tick(milliseconds);
    return page.requests.length;
  });
  assert.deepEqual(counts, [1, 2, 2, 3]);
  assert.equal(new Set(page.requests.map(({ id }) => id)).size, 1);
  assert.equal(new Set(page.requests.map((request) => JSON.stringify(request))).size, 3);
  await page.answer();
  mock.timers.tick(60_000);
  assert.equal(page.requests.length, 3);
});

test("a request waits while offline, and goes again after a restarted server's first message", async () => {
  page.online = false;
  page.set({ k: "2" });
  assert.equal(page.requests.length, 0);
  page.online = true;
  page.connection.reconnected();
  await page.send([{}], null);
  assert.deepEqual([page.requests.length, page.lastShown.isLatest], [2, false]);
});

test("a new component is given the request that the last one lost", async () => {
  page.set({ k: "2" });
  await page.send([{}], null, true);
  assert.deepEqual([page.requests.length, page.lastRequest.id], [2, page.requests[0].id]);
});

test("points and scenes that are on screen need not be sent again, to either side", async () => {
  page.set({ k: "2" });
  assert.deepEqual(page.lastRequest.has, ["c1", "s1"]);
  await page.send([{ sceneId: "s2", scene: { name: "another" } }, {}], page.lastRequest.id);
  const [first, second] = page.lastShown.panes;
  assert.deepEqual([first.cloud, first.scene, second.cloud, second.scene], [CLOUD, { name: "another" }, CLOUD, SCENE]);
});

test("the last run stays while the next is worked out, and Python is asked again", async () => {
  page.set({ k: "2" });
  await page.answer({ sceneId: "bare", scene: {}, colors: [], progress: { state: "working" } });
  const [{ sceneId, scene, colors }] = page.lastShown.panes;
  assert.deepEqual([sceneId, scene, colors], ["s1", SCENE, [0]]);
  assert.deepEqual([page.requests.length, page.lastRequest.sides], [2, {}]);
});

test("a large part is fetched, and asked for again if it is gone", async () => {
  const large = { sceneId: "s2", scene: { $file: "f" } };
  await page.send([large], null);
  assert.deepEqual([page.shown.length, page.lastRequest.has], [1, ["c1", "s1"]]);
  page.fetchFile = async (id) => packed({ name: id });
  await page.answer(large);
  assert.deepEqual(page.lastShown.panes[0].scene, { name: "f" });
});

test("a message that is overtaken while its part is fetched is not shown", async () => {
  const { promise, resolve } = /** @type {PromiseWithResolvers<Uint8Array>} */ (Promise.withResolvers());
  page.fetchFile = () => promise;
  const slow = page.send([{ sceneId: "slow", scene: { $file: "f" } }], null);
  await page.send([{ sceneId: "quick", scene: {} }], null);
  resolve(packed({}));
  await slow;
  assert.equal(page.lastShown.panes[0].sceneId, "quick");
});

test("a run that Python has forgotten is worked out again for a second attempt", async () => {
  const outcome = page.connection.withRuns(async ([id]) => id === "r2" && "a file");
  await new Promise(setImmediate);
  await page.answer({ runId: "r2" });
  assert.equal(await outcome, "a file");
});

test("nothing is sent after closing", () => {
  page.set({ k: "2" });
  page.connection.close();
  mock.timers.tick(60_000);
  assert.equal(page.requests.length, 1);
});
