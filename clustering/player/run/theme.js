// The colours in force, which a canvas and Plotly cannot read from CSS themselves.

export function readTheme(root, palettes) {
  const { color: ink, backgroundColor: paper, fontFamily: font } = getComputedStyle(root);
  const [red, green, blue] = paper.match(/[\d.]+/g).map(Number);
  const dark = red + green + blue < 384;
  return {
    ink,
    paper,
    font,
    dark,
    palette: dark ? palettes.dark : palettes.light,
    grey: dark ? "#a3a9b3" : "#6b7280",
    grid: "rgba(128,128,128,0.13)",
    border: "rgba(128,128,128,0.4)",
  };
}
