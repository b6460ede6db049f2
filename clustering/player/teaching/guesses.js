// How each kind of question takes a guess, judges it and draws it. puzzles.py describes the kinds.

/** @type {Record<string, XY>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const [SHORT_STEP, LONG_STEP] = [5, 25]; // pixels
const MOST_RINGS = 300;
const TEXT_COLOR = -1;
const NONE = -1; // no group

// `scale()` is the plot's pixels for each unit of the data, and `xy` has the points.
/** @type {(answer: Py.Puzzle["answer"], settle: Settle, scale: () => number, xy: Py.Floats) => Guess} */
export function guessAt(answer, settle, scale, xy) {
  if (answer.kind === "place") return place(answer, settle, scale);
  return answer.kind === "pair" ? pair(answer, settle, xy) : yesOrNo(answer, settle);
}

/** @param {Py.Place} answer @param {Settle} settle @param {() => number} scale @returns {Guess} */
function place({ xy, tolerance, start }, settle, scale) {
  /** @type {XY | null} */ let aim = null;
  const click = (/** @type {XY} */ at) => {
    aim = at;
    const miss = Math.hypot(at[0] - xy[0], at[1] - xy[1]);
    settle(miss <= tolerance, ["predict.miss", { miss, tolerance }]);
  };
  return {
    click,
    press({ key, shiftKey }) {
      const step = (shiftKey ? LONG_STEP : SHORT_STEP) / scale();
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

/** @param {Py.YesOrNo} answer @param {Settle} settle @returns {Guess} */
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

/** @param {Py.Pair} answer @param {Settle} settle @param {Py.Floats} xy @returns {Guess} */
function pair({ group_of: groupOf, names, apart, right }, settle, xy) {
  const members = Map.groupBy(groupOf.keys(), (point) => groupOf[point]);
  const pointsOf = (/** @type {number} */ group) => members.get(group) ?? [];
  const leftmost = (/** @type {number} */ group) => Math.min(...pointsOf(group).map((point) => xy[2 * point]));
  const leftToRight = [...members.keys()].sort((a, b) => leftmost(a) - leftmost(b));
  let [first, aim] = [NONE, NONE];

  const choose = (/** @type {number} */ group) => {
    if (first === NONE || first === group) {
      first = first === NONE ? group : NONE;
      return;
    }
    const isRight = right.some((two) => two.includes(first) && two.includes(group));
    const yours = { first: names[first], second: names[group], distance: apart[first * names.length + group] };
    if (isRight) settle(true);
    else settle(false, ["predict.your_pair", yours]);
  };
  const rings = (/** @type {number} */ group) => {
    const points = pointsOf(group);
    const every = Math.ceil(points.length / MOST_RINGS);
    return points.filter((_, index) => index % every === 0).map((point) => [point]);
  };
  return {
    click: (_, point) => point !== null && choose(groupOf[point]),
    press({ key }) {
      if (key in ARROWS) {
        const step = ARROWS[key][0] - ARROWS[key][1];
        aim = leftToRight.at(aim === NONE ? 0 : (leftToRight.indexOf(aim) + step) % leftToRight.length) ?? NONE;
      } else if (key === "Enter" && aim !== NONE) choose(aim);
      else return false;
      return true;
    },
    status() {
      /** @type {Py.Sentence[]} */ const says = [];
      if (first !== NONE) says.push(["predict.chosen", { name: names[first] }]);
      if (aim !== NONE && aim !== first) says.push(["predict.aimed", { name: names[aim] }]);
      return says;
    },
    layers: (revealed) => [
      [{ kind: "spots", style: "halo dashed" }, revealed ? [] : rings(aim)],
      [{ kind: "spots", style: "halo asked" }, revealed ? [] : rings(first)],
    ],
  };
}
