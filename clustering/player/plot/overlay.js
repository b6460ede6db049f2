// Layers of shapes, as SVG. layers.py says what each kind's rows hold.

const MARKER_RADIUS = 11;
const ARROW_HEAD = 11;

export class Overlay {
  node = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #markup = "";

  /** @param {Shapes[]} layers @param {ShapeContext} context */
  draw(layers, context) {
    const markup = layers
      .filter(([, rows]) => rows.length)
      .map(([layer, rows]) => `<g class="${layer.style}">${SHAPES[layer.kind](rows, context, layer).join("")}</g>`)
      .join("");
    if (markup !== this.#markup) this.node.innerHTML = markup;
    this.#markup = markup;
  }
}

function escaped(/** @type {string} */ text) {
  return text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

// One path for each group of rows. A row's last number is its cluster.
/** @type {(rows: Rows, context: ShapeContext, groupOf: (row: number[]) => unknown,
 *   outline: (rows: Rows) => string) => string[]} */
function paths(rows, { colors }, groupOf, outline) {
  return [...Map.groupBy(rows, groupOf).values()].map(
    (group) => `<path color="${colors.of(cluster(group[0]))}" d="${outline(group)}"/>`,
  );
}

/** @param {Rows} corners @param {ShapeContext["view"]} view */
function through(corners, view) {
  return `M${corners.map(([x, y]) => view.toScreen(x, y)).join("L")}`;
}

// It stops `gap` pixels short, so that its head is not lost in the point that it leads to.
/** @param {number[]} row @param {ShapeContext["view"]} view @param {number} gap */
function arrow([x0, y0, x1, y1], view, gap) {
  const [[fromX, fromY], [endX, endY]] = [view.toScreen(x0, y0), view.toScreen(x1, y1)];
  const angle = Math.atan2(fromY - endY, fromX - endX);
  const back = Math.min(gap, Math.hypot(fromY - endY, fromX - endX) / 4);
  const [toX, toY] = [endX + back * Math.cos(angle), endY + back * Math.sin(angle)];
  const head = Math.min(ARROW_HEAD, Math.hypot(fromY - toY, fromX - toX));
  /** @param {number} turn */
  const barb = (turn) => [toX + head * Math.cos(angle + turn), toY + head * Math.sin(angle + turn)];
  return `M${fromX},${fromY}L${toX},${toY}M${barb(0.45)}L${toX},${toY}L${barb(-0.45)}`;
}

// Points around an ellipse, as Chromium loses its stroke under a very thin transform.
function ellipse(/** @type {number[]} */ [x, y, a, b, c]) {
  return Array.from({ length: 72 }, (_, part) => {
    const [u, v] = [Math.cos((part * Math.PI) / 36), Math.sin((part * Math.PI) / 36)];
    return [x + a * u + b * v, y + b * u + c * v];
  });
}

/** @param {number[]} place @param {Shapes[0]} layer */
function stencilAt([x, y], { stencil, stencil_axis }) {
  if (!stencil) return [];
  const [ys, outlines] = stencil;
  const at = stencil_axis ? y : x;
  const nearest = ys.reduce((best, each, index) => (Math.abs(each - at) < Math.abs(ys[best] - at) ? index : best), 0);
  const corners = outlines.length / ys.length / 2;
  const start = 2 * nearest * corners;
  return Array.from({ length: corners }, (_, corner) => [
    x + outlines[start + 2 * corner],
    y + outlines[start + 2 * corner + 1],
  ]);
}

const cluster = (/** @type {number[]} */ row) => row[row.length - 1];
const shape = (/** @type {number[]} */ row) => row[2];
const itself = (/** @type {number[]} */ row) => row;

/** @type {Record<string, (rows: Rows, context: ShapeContext, layer: Shapes[0]) => string[]>} */
const SHAPES = {
  markers: (rows, { view, colors }, { style }) =>
    rows.map(
      ([x, y, cluster]) =>
        `<g color="${colors.of(cluster)}" transform="translate(${view.toScreen(x, y)})">${marker(style, cluster)}</g>`,
    ),

  circles: (rows, { view, colors }) =>
    rows.map(([x, y, radius, cluster]) => {
      const [cx, cy] = view.toScreen(x, y);
      return `<circle color="${colors.of(cluster)}" cx="${cx}" cy="${cy}" r="${Math.min(radius * view.scale, 1e6)}"/>`;
    }),

  ellipses: (rows, context) => paths(rows, context, itself, ([row]) => `${through(ellipse(row), context.view)}Z`),
  stencils: (rows, context, layer) =>
    paths(rows, context, itself, ([row]) => `${through(stencilAt(row, layer), context.view)}Z`),
  segments: (rows, context) =>
    paths(rows, context, cluster, (group) => group.map((row) => through([row, row.slice(2)], context.view)).join("")),
  arrows: (rows, context, { style }) => {
    const gap = style.includes("short") ? context.radius + 5 : 0;
    return paths(rows, context, cluster, (group) => group.map((row) => arrow(row, context.view, gap)).join(""));
  },
  lines: (rows, context) => paths(rows, context, shape, (corners) => through(corners, context.view)),
  polygons: (rows, context) => paths(rows, context, shape, (corners) => `${through(corners, context.view)}Z`),

  texts: (rows, { view, colors, words }, layer) =>
    rows.map(([x, y, word, cluster]) => {
      const text = `<text>${escaped(words.of(layer.words?.[word] ?? ""))}</text>`;
      return `<g color="${colors.of(cluster)}" transform="translate(${view.toScreen(x, y)})">${text}</g>`;
    }),

  spots: (rows, { view, xy, radius }) =>
    rows.map(([point]) => {
      const [cx, cy] = view.toScreen(xy[2 * point], xy[2 * point + 1]);
      return `<circle cx="${cx}" cy="${cy}" r="${radius + 3}"/>`;
    }),
};

/** A marker's inside, around (0, 0). Its style picks the shape. @param {string} style @param {string | number} label */
export function marker(style, label) {
  const r = MARKER_RADIUS;
  if (style.includes("plus")) return `<path d="M${-r},0H${r}M0,${-r}V${r}"/>`;
  if (style.includes("diamond")) return `<path d="M${-r},0L0,${r}L${r},0L0,${-r}Z"/>`;
  return `<circle r="${r}"/><text>${label}</text>`;
}
