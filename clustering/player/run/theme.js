// The colours in force, which a canvas and Plotly cannot read from CSS themselves.

/** @param {HTMLElement} root @param {Pane["palettes"]} palettes */
export function readTheme(root, palettes) {
  const { color: foreground, backgroundColor: background, fontFamily: font } = getComputedStyle(root);
  const [red, green, blue] = Array.from(background.match(/[\d.]+/g) ?? [], Number);
  const dark = red + green + blue < 384;
  return {
    foreground,
    background,
    font,
    dark,
    palette: dark ? palettes.dark : palettes.light,
    grey: dark ? "#a3a9b3" : "#6b7280",
    grid: "rgba(128,128,128,0.13)",
    border: "rgba(128,128,128,0.4)",
  };
}
