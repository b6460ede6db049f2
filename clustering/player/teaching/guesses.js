// How each kind of question takes a guess, judges it and draws it. puzzles.py describes the kinds.
// A guess has `buttons`, takes a `click` or a key `press`, and calls `settle(isRight, ...remarks)`.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const [SHORT_STEP, LONG_STEP] = [5, 25]; // pixels
const MOST_RINGS = 300;
const TEXT_COLOR = -1;

function place({ xy, tolerance, start }, settle, player) {
  let aim = null;
  const click = (at) => {
    aim = at;
    const miss = Math.hypot(at[0] - xy[0], at[1] - xy[1]);
    settle(miss <= tolerance, ["predict.miss", { miss, tolerance }]);
  };
  return {
    click,
    press({ key, shiftKey }) {
      const step = (shiftKey ? LONG_STEP : SHORT_STEP) / player.plot.axes.view.scale;
      if (key in ARROWS) aim = (aim ?? start).map((value, axis) => value + step * ARROWS[key][axis]);
      else if (key === "Enter" && aim) click(aim);
      else return false;
      return true;
    },
    layers: (revealed) => [
      [{ kind: "circles", style: "reach dashed" }, revealed ? [[...xy, tolerance, TEXT_COLOR]] : []],
      [{ kind: "arrows", style: "stroke" }, revealed ? [[...start, ...xy, TEXT_COLOR]] : []],
      [{ kind: "markers", style: "plus" }, aim ? [[...aim, TEXT_COLOR]] : []],
    ],
  };
}

function yesOrNo({ yes }, settle) {
  const [sayYes, sayNo] = [() => settle(yes), () => settle(!yes)];
  return {
    buttons: [
      ["predict.yes", sayYes],
      ["predict.no", sayNo],
    ],
    click() {},
    press({ key }) {
      const say = { y: sayYes, n: sayNo }[key.toLowerCase()];
      say?.();
      return Boolean(say);
    },
    layers: () => [],
  };
}

function pair({ group_of: groupOf, names, apart, right }, settle, { cloud }) {
  const members = Map.groupBy(groupOf.keys(), (point) => groupOf[point]);
  const leftmost = (group) => Math.min(...members.get(group).map((point) => cloud.xy[2 * point]));
  const leftToRight = [...members.keys()].sort((a, b) => leftmost(a) - leftmost(b));
  let [first, aim] = [null, null];

  const choose = (group) => {
    if (first === null || first === group) {
      first = first === null ? group : null;
      return;
    }
    const isRight = right.some((two) => two.includes(first) && two.includes(group));
    const yours = { first: names[first], second: names[group], distance: apart[first * names.length + group] };
    settle(isRight, ...(isRight ? [] : [["predict.your_pair", yours]]));
  };
  const rings = (group) => {
    const points = members.get(group) ?? [];
    const every = Math.ceil(points.length / MOST_RINGS);
    return points.filter((_, index) => index % every === 0).map((point) => [point]);
  };
  return {
    click: (_, point) => point !== null && choose(groupOf[point]),
    press({ key }) {
      if (key in ARROWS) {
        const step = ARROWS[key][0] - ARROWS[key][1];
        aim = leftToRight.at(aim === null ? 0 : (leftToRight.indexOf(aim) + step) % leftToRight.length);
      } else if (key === "Enter" && aim !== null) choose(aim);
      else return false;
      return true;
    },
    status: () => [
      ...(first === null ? [] : [["predict.chosen", { name: names[first] }]]),
      ...(aim === null || aim === first ? [] : [["predict.aimed", { name: names[aim] }]]),
    ],
    layers: (revealed) => [
      [{ kind: "spots", style: "halo dashed" }, revealed ? [] : rings(aim)],
      [{ kind: "spots", style: "halo asked" }, revealed ? [] : rings(first)],
    ],
  };
}

export const GUESSES = { place, yes_or_no: yesOrNo, pair };
