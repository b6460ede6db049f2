import assert from "node:assert/strict";
import { test } from "node:test";
import { formatDate, formatNumber, Words } from "../../clustering/player/run/words.js";

const TEXTS = {
  player: { next: "Next step", play: "Play", quote: "“{text}”" },
  kmeans: { next: "Next move", rounds: "{count} {count|round|rounds}" },
};
const words = new Words(TEXTS, "kmeans", "en");

test("a number keeps four digits, and all of its whole part", () => {
  const numbers = [0, 1234567, 12345.678, 1.23456, -0.5, 0.000012345, 1.2e-6, 3e12];
  const spelt = ["0", "1,234,567", "12,346", "1.235", "−0.5", "0.00001235", "1.200e-6", "3.000e+12"];
  assert.deepEqual(numbers.map(formatNumber), spelt);
});

test("a date shows only as much of its time as it has", () => {
  const spelt = ["1970-01-01", "1970-01-02 12:00", "1970-01-01 00:00:01", "1969-12-31", ""];
  assert.deepEqual([0, 1.5, 1 / 86400, -1, 1e12].map(formatDate), spelt);
});

test("a word agrees with its number", () => {
  const said = [0, 1, 1200].map((count) => words.say("kmeans.rounds", { count }));
  assert.deepEqual(said, ["0 rounds", "1 round", "1,200 rounds"]);
});

test("a value may be another sentence", () => {
  assert.equal(words.of(["player.quote", { text: ["kmeans.rounds", { count: 2 }] }]), "“2 rounds”");
});

test("a user's text is shown as it is", () => {
  assert.equal(words.say("player.quote", { text: "{count} $& player.play" }), "“{count} $& player.play”");
});

test("an algorithm's own text comes before the player's", () => {
  assert.deepEqual([words.own("next"), words.own("play"), words.own("none")], ["Next move", "Play", undefined]);
});

test("more topics go into a copy", () => {
  const more = words.with({ scores: { title: "Scores" } });
  assert.deepEqual([more.say("scores.title"), more.own("next"), more.language], ["Scores", "Next move", "en"]);
  assert.equal("scores" in words.texts, false);
});
