// Two players side by side. They share their zoom, and the one with more steps leads the other.

import { element, setName, setText } from "../dom.js";
import { Blocks } from "../panels/blocks.js";
import { Player } from "../player.js";
import { Words } from "../run/words.js";
import { SavedViews } from "../storage/saved_views.js";

const SIDES = ["a", "b"];

export class Comparison {
  #transport = element("div");
  #verdict = element("p", { class: "note", "data-testid": "verdict" });
  #savedViews = new SavedViews();
  /** @type {string[] | null} */ #viewName = null;
  /** @type {Py.Agreement | null} */ agreement = null;
  /** @type {Player} */ lead;
  /** @type {Player} */ follower;
  /** @type {(() => void) | undefined} */ cancel;
  leadStep = 0;
  key = "";

  /** @param {Element} parent @param {(side: string) => Ask} senderFor @param {Question} question */
  constructor(parent, senderFor, question) {
    this.question = question;
    const panes = element("div", { class: "panes" });
    this.players = SIDES.map((side) => new Player(panes, { send: senderFor(side), question }));
    this.menus = SIDES.map(() => element("select"));
    this.scores = new Blocks(this.players[0].actions);
    const shared = element("div", { class: "player shared" }, this.#transport, this.#verdict, this.scores.node);
    this.root = element("div", { class: "comparison" }, panes, shared);
    parent.append(this.root);
    for (const [side, player] of this.players.entries()) {
      const menu = this.menus[side];
      menu.onchange = () => senderFor(SIDES[side])({ algorithm: menu.value });
      player.narration.summary.before(element("b", {}, SIDES[side].toUpperCase()), menu);
      player.transport.node.remove();
      player.onDraw = (motion) => this.#keepInStep(side, motion);
    }
  }

  /** @param {Pane[]} panes @param {Py.Compared} comparison @param {boolean} isLatest */
  show(panes, { algorithms, texts, agreement }, isLatest) {
    const key = `${panes.map(({ sceneId }) => sceneId)} ${panes[0].language}`;
    if (key === this.key) agreement ??= this.agreement; // Python has none while it works on the next run
    const gainsVerdict = agreement && !this.agreement;
    this.agreement = agreement;
    const words = new Words({ ...panes[0].texts, ...texts }, "compare", panes[0].language);
    for (const [side, player] of this.players.entries()) {
      player.marks = agreement?.marks[side];
      player.show(panes[side], isLatest);
      if (key === this.key) continue;
      /** @param {string[]} entry */
      const option = ([name, title]) => new Option(title, name, false, name === panes[side].topic);
      this.menus[side].replaceChildren(...Object.entries(algorithms).map(option));
      setName(this.menus[side], words.say("compare.algorithm", { side: SIDES[side].toUpperCase() }));
    }
    if (key !== this.key) this.#chooseLead();
    if (key !== this.key || gainsVerdict) this.#showVerdict(words, agreement);
    this.#recall(panes, key !== this.key);
    this.key = key;
  }

  /** @param {Pane[]} panes @param {boolean} isNewScene */
  #recall(panes, isNewScene) {
    this.#viewName = null;
    if (panes.some(({ progress }) => progress)) return;
    const name = ["compare", String(panes.map(({ sceneId }) => sceneId))];
    const saved = this.#savedViews.recall(name, isNewScene);
    if (saved) {
      this.lead.transport.goTo(saved.step ?? 0, 0);
      for (const { plot } of this.players) plot.axes.showRange(saved.zoom);
    }
    if (!this.players.some(({ isDragging }) => isDragging)) this.#viewName = name;
  }

  #chooseLead() {
    const [first, second] = this.players;
    const speed = this.lead?.transport.speed.value ?? "1";
    [this.lead, this.follower] = second.run.timeline.last > first.run.timeline.last ? [second, first] : [first, second];
    [this.lead.takesKeys, this.follower.takesKeys] = [true, false];
    this.lead.transport.speed.value = speed;
    this.#transport.replaceChildren(this.lead.transport.node);
    const placing = this.players.find((player) => player.byHand);
    if (!placing) for (const player of this.players) player.transport.goTo(player.run.timeline.last, 0);
    this.leadStep = this.lead.run.timeline.index;
  }

  /** @param {Words} words @param {Py.Agreement | null} agreement */
  #showVerdict(words, agreement) {
    const count = agreement?.marks[0].length ?? 0;
    setText(
      this.#verdict,
      agreement ? words.say(count ? "compare.differ" : "compare.agree", { count, total: agreement.of }) : "",
    );
    this.#askForScores(words, Boolean(agreement));
  }

  remove() {
    this.cancel?.();
    this.#savedViews.close();
    for (const part of [...this.players, this.root]) part.remove();
  }

  /** @param {Words} words @param {boolean} bothFinished */
  #askForScores(words, bothFinished) {
    const show = (/** @type {Block[]} */ blocks, texts = {}) =>
      this.scores.show(blocks, { ...this.players[0].run, words: words.with(texts) });
    this.cancel?.();
    if (!bothFinished) return show([]);
    this.scores.node.ariaBusy = "true";
    let answered = false;
    const onAnswer = (/** @type {Reply} */ { answer, texts }) => {
      answered = true;
      show(answer.blocks, texts);
    };
    const onEnd = () => {
      if (!answered) show([]);
      this.scores.node.ariaBusy = "false";
    };
    this.cancel = this.question("scores", [["language", words.language]], onAnswer, onEnd);
  }

  /** @param {number} side @param {Motion} motion */
  #keepInStep(side, motion) {
    const [player, other] = [this.players[side], this.players[1 - side]];
    const { axes } = player.plot;
    if (axes.movedByUser && other.run) other.plot.axes.match(axes);
    axes.movedByUser = false;

    const { lead, follower } = this;
    if (player === lead && this.#viewName) this.#savedViews.keep(this.#viewName, lead.view());
    if (player !== lead || lead.run.timeline.index === this.leadStep) return;
    this.leadStep = lead.run.timeline.index;
    // Runs of one algorithm go step for step. Others go through their runs at the same pace.
    const pace = lead.pane.topic === follower.pane.topic ? 1 : follower.run.timeline.last / lead.run.timeline.last;
    const step = Math.min(Math.round(this.leadStep * pace), follower.run.timeline.last);
    if (step !== follower.run.timeline.index) follower.transport.goTo(step, pace < 1 ? undefined : motion.duration);
  }
}
