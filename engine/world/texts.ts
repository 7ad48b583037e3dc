import { plain, type Column } from './column.js';
import { Store } from './store.js';

/** Reads text number `code` out of the two columns of a text store. Code 0 is missing. */
export function decodeText(bytes: Uint8Array, ends: Int32Array, code: number): string | undefined {
  if (code === 0) return undefined;
  const from = code === 1 ? 0 : ends[code - 2];
  return Buffer.from(bytes.buffer, bytes.byteOffset + from, ends[code - 1] - from).toString();
}

/** Every distinct text of the world, once, as UTF-8 in shared memory. */
export class Texts {
  readonly stores = [new Store('text bytes'), new Store('texts')];
  private readonly bytes: Column<Uint8Array> = this.stores[0].declare(plain('bytes', { storage: 'uint8' }));
  private readonly ends = this.stores[1].declare(plain('ends'));
  private readonly decoded: (string | undefined)[] = [];
  private readonly codes = new Map<string | undefined, number>();

  read(code: number): string | undefined {
    return code === 0 ? undefined : (this.decoded[code] ??= decodeText(this.bytes.values, this.ends.values, code));
  }

  codeOf(given: string): number {
    const [bytes, ends] = this.stores;
    for (let code = this.codes.size + 1; code <= ends.length; code++) this.codes.set(this.read(code), code);
    const text = given.toWellFormed();
    const known = this.codes.get(text);
    if (known !== undefined) return known;
    const encoded = Buffer.from(text);
    if (bytes.length + encoded.length > 1e9) throw new Error('The world holds more than the limit of 1 GB of text.');
    const from = bytes.extend(encoded.length);
    this.bytes.values.set(encoded, from);
    const row = ends.extend(1);
    this.ends.values[row] = bytes.length;
    return row + 1;
  }
}
