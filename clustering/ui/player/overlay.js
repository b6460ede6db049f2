// The layers of shapes over the points, as SVG. Only numbers from the run go into the markup.

const ROW_LENGTH = { markers: 3, circles: 4, segments: 5, polygons: 3, spots: 1, tooltips: 1 };
const MARKER_RADIUS = 11;

// A layer's rows at the current frame, `glide` of the way (0 to 1) from those of frame `from`.
export function layerRows(timeline, layer, from = timeline.index, glide = 1) {
  const length = ROW_LENGTH[layer.kind];
  const read = (start, end) =>
    Array.from({ length: end - start }, (_, row) => [
      ...layer.rows.subarray((start + row) * length, (start + row + 1) * length),
    ]);
  const [start, end] = timeline.span(layer);
  const rows = read(start, end);
  if (!layer.glides || glide >= 1) return rows;

  const [oldStart, oldEnd] = timeline.span(layer, from);
  const mix = (old, now) => old + (now - old) * glide;
  if (layer.kind === "segments") {
    // Newly added segments grow from their first end.
    for (const row of oldStart === start ? rows.slice(oldEnd - start) : []) {
      [row[2], row[3]] = [mix(row[0], row[2]), mix(row[1], row[3])];
    }
  } else if (oldEnd - oldStart === end - start) {
    read(oldStart, oldEnd).forEach((old, index) => {
      for (let column = 0; column < length - 1; column++) rows[index][column] = mix(old[column], rows[index][column]);
    });
  }
  return rows;
}

// `pen` has the view, the points and their radius, and the colour of a cluster.
export function layerMarkup(layer, rows, pen) {
  return rows.length ? `<g class="${layer.style}">${SHAPES[layer.kind](rows, pen)}</g>` : "";
}

export function numbersMarkup({ view, cloud, radius }) {
  const labels = Array.from(cloud.rows, (row, point) => {
    const [x, y] = view.toScreen(cloud.xy[2 * point], cloud.xy[2 * point + 1]);
    return `<text x="${x + radius + 3}" y="${y - radius}">${row + 1}</text>`;
  });
  return `<g class="numbers">${labels.join("")}</g>`;
}

// One path for each cluster, which is the last number of a row.
function pathsByCluster(rows, pen, outline) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(row.at(-1))) groups.set(row.at(-1), []);
    groups.get(row.at(-1)).push(row);
  }
  return [...groups].map(([cluster, group]) => `<path color="${pen.color(cluster)}" d="${outline(group)}"/>`).join("");
}

const SHAPES = {
  markers: (rows, { view, color }) =>
    rows
      .map(([x, y, cluster]) => {
        const shape = `<circle r="${MARKER_RADIUS}"/><text>${cluster}</text>`;
        return `<g color="${color(cluster)}" transform="translate(${view.toScreen(x, y)})">${shape}</g>`;
      })
      .join(""),

  circles: (rows, { view, color }) =>
    rows
      .map(([x, y, radius, cluster]) => {
        const [cx, cy] = view.toScreen(x, y);
        return `<circle color="${color(cluster)}" cx="${cx}" cy="${cy}" r="${Math.min(radius * view.scale, 1e6)}"/>`;
      })
      .join(""),

  segments: (rows, pen) =>
    pathsByCluster(rows, pen, (group) =>
      group.map(([x0, y0, x1, y1]) => `M${pen.view.toScreen(x0, y0)}L${pen.view.toScreen(x1, y1)}`).join(""),
    ),

  polygons: (rows, pen) =>
    pathsByCluster(rows, pen, (corners) => `M${corners.map(([x, y]) => pen.view.toScreen(x, y)).join("L")}Z`),

  spots: (rows, { view, cloud, radius }) =>
    rows
      .map(([point]) => {
        const [cx, cy] = view.toScreen(cloud.xy[2 * point], cloud.xy[2 * point + 1]);
        return `<circle cx="${cx}" cy="${cy}" r="${radius + 3}"/>`;
      })
      .join(""),
};
