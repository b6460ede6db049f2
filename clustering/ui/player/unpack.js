// Reads what packing.py writes.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float64: Float64Array };

export function unpack(bytes) {
  const arraysStart = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, arraysStart)), (_key, value) => {
    if (!value?.$array) return value;
    // A copy, since a typed array must start on a multiple of its item size.
    const start = bytes.byteOffset + arraysStart + value.start;
    return new ARRAYS[value.$array](bytes.buffer.slice(start, start + value.bytes));
  });
}
