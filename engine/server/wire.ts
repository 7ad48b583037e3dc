/**
 * How answers travel, for the server and the viewer alike: the length of some JSON, that JSON, and then the bytes of the
 * typed arrays in it. So a million numbers are neither printed nor parsed.
 */
const ARRAYS = { Int32Array, Float32Array, Float64Array };

/** Stands for a typed array in the JSON. A NUL keeps it apart from any field's name. */
const MARK = '\0';
type Slot = [type: keyof typeof ARRAYS, offset: number, length: number];

const aligned = (bytes: number) => 8 * Math.ceil(bytes / 8);

/** An array that occurs twice is stored once. */
export function encode(value: unknown): Uint8Array<ArrayBuffer> {
  const slots = new Map<ArrayBufferView, Slot>();
  let size = 0;
  const json = JSON.stringify(value, (_, each: unknown) => {
    if (!ArrayBuffer.isView(each)) return each;
    if (!slots.has(each)) {
      slots.set(each, [each.constructor.name as Slot[0], size, (each as Int32Array).length]);
      size += aligned(each.byteLength);
    }
    return { [MARK]: slots.get(each) };
  });
  const head = new TextEncoder().encode(json);
  const start = aligned(4 + head.length);
  const bytes = new Uint8Array(start + size);
  new DataView(bytes.buffer).setUint32(0, head.length);
  bytes.set(head, 4);
  for (const [array, [, offset]] of slots)
    bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), start + offset);
  return bytes;
}

export function decode(buffer: ArrayBuffer): unknown {
  const length = new DataView(buffer).getUint32(0);
  const start = aligned(4 + length);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, each: unknown) => {
    const slot = (each as { [MARK]?: Slot } | null)?.[MARK];
    return slot ? new ARRAYS[slot[0]](buffer, start + slot[1], slot[2]) : each;
  });
}

type Values = Record<string, string | number | undefined>;

/** Those that are given, as a URL holds them. */
export const paramsOf = (values: Values): URLSearchParams =>
  new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, `${value}`] as [string, string]],
    ),
  );

/** A question as the end of a URL. The same question always gives the same key. */
export function keyOf(topic: string, query: Values): string {
  const params = paramsOf(query);
  params.sort();
  return `${topic}?${params.toString()}`;
}

/** The header that carries the launch's token. */
export const TOKEN_HEADER = 'x-populace-token';

/** From a value to its place on a number's scale, and back. A distribution's bins travel on that scale. */
export const scaled = ({ knee }: { knee?: number }, value: number): number => (knee ? Math.asinh(value / knee) : value);
export const unscaled = ({ knee }: { knee?: number }, place: number): number =>
  knee ? knee * Math.sinh(place) : place;
