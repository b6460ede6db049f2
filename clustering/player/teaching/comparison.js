// Two players side by side. They share their zoom, and the one with more steps leads the other.

import { Blocks } from "../panels/blocks.js";
import { element, setName, setText } from "../dom.js";
import { Player } from "../player.js";
import { SavedViews } from "../storage/saved_views.js";
import { Words } from "../run/words.js";

const SIDES = ["a", "b"];

export class Comparison {
  #transport = element("div");
  #verdict = element("p", { class: "note", "data-testid": "verdict" });
  #savedViews = new SavedViews();
  #viewName = null;

  constructor(parent, send, question) {
    this.question = question;
    const panes = element("div", { class: "panes" });
    this.players = SIDES.map((side) => new Player(panes, { send: (change) => send(side, change), question }));
    this.menus = SIDES.map((side) =>
      element("select", { change: ({ target }) => send(side, { algorithm: target.value }) }),
    );
    this.scores = new Blocks(this.players[0]);
    const shared = element("div", { class: "player shared" }, this.#transport, this.#verdict, this.scores.node);
    this.root = element("div", { class: "comparison" }, panes, shared);
    parent.append(this.root);
    for (const [side, player] of this.players.entries()) {
      player.narration.summary.before(element("b", {}, SIDES[side].toUpperCase()), this.menus[side]);
      player.transport.node.remove();
      player.screen = this.root;
      player.onDraw = (motion) => this.#keepInStep(side, motion);
    }
  }

  show({ panes, algorithms, texts, agreement }, isLatest) {
    const key = `${panes.map(({ sceneId }) => sceneId)} ${panes[0].language}`;
    if (key === this.key) agreement ??= this.agreement; // Python has none while it works on the next run
    const gainsVerdict = agreement && !this.agreement;
    this.agreement = agreement;
    const words = new Words({ ...panes[0].texts, ...texts }, "compare");
    for (const [side, player] of this.players.entries()) {
      player.marks = agreement?.marks[side];
      player.show(panes[side], isLatest);
      if (key === this.key) continue;
      const option = ([name, title]) => new Option(title, name, false, name === panes[side].topic);
      this.menus[side].replaceChildren(...Object.entries(algorithms).map(option));
      setName(this.menus[side], words.say("compare.algorithm", { side: SIDES[side].toUpperCase() }));
    }
    if (key !== this.key) this.#chooseLead();
    if (key !== this.key || gainsVerdict) this.#showVerdict(words, agreement);
    this.#recall(panes, key !== this.key);
    this.key = key;
  }

  #recall(panes, isNewScene) {
    this.#viewName = null;
    if (panes.some(({ progress }) => progress)) return;
    const name = ["compare", String(panes.map(({ sceneId }) => sceneId))];
    const saved = this.#savedViews.recall(name, { isNewScene });
    if (saved) {
      this.lead.transport.goTo(saved.step, 0);
      for (const { plot } of this.players) plot.axes.showRange(saved.zoom);
    }
    if (!this.players.some(({ isDragging }) => isDragging)) this.#viewName = name;
  }

  #chooseLead() {
    const [first, second] = this.players;
    const speed = this.lead?.transport.speed.value ?? 1;
    [this.lead, this.follower] = second.timeline.last > first.timeline.last ? [second, first] : [first, second];
    [this.lead.takesKeys, this.follower.takesKeys] = [true, false];
    this.lead.transport.speed.value = speed;
    this.#transport.replaceChildren(this.lead.transport.node);
    const placing = this.players.find((player) => player.byHand);
    if (!placing) for (const player of this.players) player.transport.goTo(player.timeline.last, 0);
    this.leadStep = this.lead.timeline.index;
  }

  #showVerdict(words, agreement) {
    const count = agreement?.marks[0].length;
    setText(
      this.#verdict,
      agreement ? words.say(count ? "compare.differ" : "compare.agree", { count, total: agreement.of }) : "",
    );
    this.#askForScores(words, Boolean(agreement));
  }

  remove() {
    this.cancel?.();
    this.#savedViews.close();
    this.root.remove();
  }

  #askForScores(words, bothFinished) {
    const query = [["language", this.players[0].root.lang]];
    this.cancel?.();
    if (!bothFinished) return this.scores.show([]);
    this.scores.node.ariaBusy = true;
    let answered = false;
    const onAnswer = ({ answer, texts }) => {
      answered = true;
      this.scores.show(answer.blocks, new Words({ ...words.texts, ...texts }, "compare"));
    };
    const onEnd = () => {
      if (!answered) this.scores.show([]);
      this.scores.node.ariaBusy = false;
    };
    this.cancel = this.question("scores", query, onAnswer, onEnd);
  }

  #keepInStep(side, motion) {
    const [player, other] = [this.players[side], this.players[1 - side]];
    const { axes } = player.plot;
    if (axes.movedByUser && other.cloud) other.plot.axes.match(axes);
    axes.movedByUser = false;

    const { lead, follower } = this;
    if (player === lead && this.#viewName) this.#savedViews.keep(this.#viewName, lead.view());
    if (player !== lead || lead.timeline.index === this.leadStep) return;
    this.leadStep = lead.timeline.index;
    // Runs of one algorithm go step for step. Others go through their runs at the same pace.
    const pace = lead.words.topic === follower.words.topic ? 1 : follower.timeline.last / lead.timeline.last;
    const step = Math.min(Math.round(this.leadStep * pace), follower.timeline.last);
    if (step !== follower.timeline.index) follower.transport.goTo(step, pace < 1 ? undefined : motion.duration);
  }
}
