// Reads what packing.py writes.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float64: Float64Array };

export function unpack(bytes) {
  const arraysStart = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  // Not as a reviver for `JSON.parse`, which is several times slower on a run of many frames.
  const withArrays = (value) => {
    if (value.$packed) return unpack(withArrays(value.$packed));
    if (value.$array) {
      // A copy, since a typed array must start on a multiple of its item size.
      const start = bytes.byteOffset + arraysStart + value.start;
      return new ARRAYS[value.$array](bytes.buffer.slice(start, start + value.bytes));
    }
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (value[key] && typeof value[key] === "object") value[key] = withArrays(value[key]);
    }
    return value;
  };
  return withArrays(JSON.parse(new TextDecoder().decode(bytes.subarray(4, arraysStart))));
}
