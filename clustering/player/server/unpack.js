// Reads what packing.py writes.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float64: Float64Array };

/** @typedef {{ $array: keyof typeof ARRAYS, start: number, bytes: number }} ArrayPlace */

/** @param {Uint8Array} bytes @returns {unknown} */
export function unpack(bytes) {
  const arraysStart = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  // A copy, since a typed array must start on a multiple of its item size.
  const copyOf = (/** @type {ArrayPlace} */ { start, bytes: length }) =>
    new Uint8Array(bytes.subarray(arraysStart + start, arraysStart + start + length));
  /** @type {(value: Record<string, unknown>) => unknown} */
  const withArrays = (value) => {
    if (value.$packed) return unpack(copyOf(/** @type {ArrayPlace} */ (value.$packed)));
    if (value.$array) {
      const place = /** @type {ArrayPlace} */ (value);
      return new ARRAYS[place.$array](copyOf(place).buffer);
    }
    // Not as a reviver for `JSON.parse`, which is several times slower on a run of many frames.
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      const part = value[key];
      if (part && typeof part === "object") value[key] = withArrays(/** @type {typeof value} */ (part));
    }
    return value;
  };
  return withArrays(JSON.parse(new TextDecoder().decode(bytes.subarray(4, arraysStart))));
}
