// A pane for a player that has nobody to ask: nothing in it invites a change.

/** @param {Pane} pane @returns {Pane} */
export function readOnly({ offer, share, predict, opening, lesson, ...pane }) {
  // A text "name_read_only" stands in for a "name" that says to drag or click something.
  const reworded = (/** @type {Texts} */ texts) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, texts[`${name}_read_only`] ?? text]));
  return {
    ...pane,
    texts: Object.fromEntries(Object.entries(pane.texts).map(([topic, texts]) => [topic, reworded(texts)])),
    scene: { ...pane.scene, layers: pane.scene.layers.map((layer) => ({ ...layer, sets: null })) },
    controls: pane.controls.map(({ picks, suggestion, ...control }) => control),
    problems: [],
    tabs: [],
    canDraw: false,
    canReshuffle: false,
  };
}
