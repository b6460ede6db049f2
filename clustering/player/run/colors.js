// The colour of each cluster in a run. timeline.py says how blends are numbered.

export class ClusterColors {
  // `matched` has a palette index for each cluster, chosen to match the run before.
  /** @param {Py.PackedScene} scene @param {Py.Integers} matched @param {Theme} theme */
  constructor(scene, matched, theme) {
    const { palette } = theme;
    /** Classes keep one colour for good. @param {number} cluster */
    const own = (cluster) =>
      palette[(scene.classNames.length ? cluster : (matched[cluster] ?? cluster)) % palette.length];

    this.of = (/** @type {number} */ cluster) => {
      if (cluster < 0) return theme.foreground;
      const blend = blendOf(scene, cluster);
      return blend
        ? `color-mix(in srgb, ${own(blend.first)}, ${own(blend.second)} ${100 * blend.share}%)`
        : own(cluster);
    };

    // For the point cloud: the distinct colours, and which of them each cluster + 1 has.
    const count = Math.floor(scene.largestCode / scene.looksPerCluster) + 1;
    const indices = new Map([[theme.grey, 0]]);
    this.indexOf = Uint16Array.from({ length: count }, (_, place) => {
      const color = place ? this.of(place - 1) : theme.grey;
      if (!indices.has(color)) indices.set(color, indices.size);
      return indices.get(color) ?? 0;
    });
    this.distinct = [...indices.keys()];
  }
}

/** @param {Py.PackedScene} scene @param {number} cluster */
export function blendOf({ blend: { clusters, levels } }, cluster) {
  if (!clusters || cluster < clusters) return null;
  const pair = Math.floor((cluster - clusters) / levels);
  const share = ((cluster - clusters) % levels) / (levels - 1) / 2;
  return { first: Math.floor(pair / clusters), second: pair % clusters, share };
}
