/** A vector as text, a byte for each number, since its length is not known until a model has answered. */
export function packed(vector: readonly number[]): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((127 * value) / largest)).buffer).toString('base64');
}

/** The vector, at length 1. */
export function unpacked(text: string): Float32Array {
  const bytes = new Int8Array(Buffer.from(text, 'base64'));
  const length = Math.sqrt(bytes.reduce((sum, value) => sum + value * value, 0)) || 1;
  return Float32Array.from(bytes, (value) => value / length);
}

export function cosine(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}
