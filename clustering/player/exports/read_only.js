// A run's message, for a player that has nobody to ask: nothing in it invites a change.

export function readOnly(message) {
  // A text "name_still" stands in for a "name" that says to drag or click something.
  const reworded = (texts) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, texts[`${name}_still`] ?? text]));
  return {
    ...message,
    texts: Object.fromEntries(Object.entries(message.texts).map(([topic, texts]) => [topic, reworded(texts)])),
    scene: { ...message.scene, layers: message.scene.layers.map((layer) => ({ ...layer, sets: null })) },
    controls: message.controls.map((control) => ({ ...control, picks: null, suggestion: null })),
    problems: [],
    offer: null,
    share: null,
    predict: null,
    opening: null,
    lesson: null,
    tabs: [],
    canDraw: false,
    canReshuffle: false,
  };
}
