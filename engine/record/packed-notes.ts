import type { NoteRole } from '../authoring/notes.js';
import { shown } from '../world/fields.js';
import type { Note } from './events.js';

export type { NoteRole };

/** A kind of note that a mechanic declares. */
export interface NoteType {
  name: string;
  role?: NoteRole;
  detail: [key: string, type: 'integer' | 'flag' | 'text'][];
}

/** What a pack's numbers stand for. It also tells a reader which packs it can pass over. */
export interface Legend {
  types: NoteType[];
  words: string[];
}

/** Declared notes of one tick, as variable-length integers. */
export interface Pack {
  /** The ids of its first and last note. */
  first: number;
  last: number;
  legend: Legend;
  bytes: Uint8Array;
}

/** A pack is read whole to find one note in it, so packs are kept small. */
const PACK_BYTES = 1 << 17;
/** The most that a safe integer takes, at seven bits a byte. */
const NUMBER_BYTES = 8;

/** Packs notes as they are made. One takes about ten bytes, where a row with JSON takes sixty and twenty times as long. */
export class NotePacker {
  private packs: Pack[] = [];
  private bytes = new Uint8Array(0);
  private size = 0;
  private first = 0;
  private last = 0;
  private types: NoteType[] = [];
  private words = new Map<string, number>();

  /** `agent` and `cause` are -1 for none. Zero is stored for whatever is missing. */
  add(id: number, type: NoteType, agent: number, cause: number, given: Readonly<Record<string, unknown>>): void {
    const { detail } = type;
    if (this.size > PACK_BYTES) this.close();
    if (this.size === 0) this.first = this.last = id;
    const room = PACK_BYTES + (4 + detail.length) * NUMBER_BYTES;
    if (this.bytes.length < room) this.bytes = new Uint8Array(Buffer.concat([this.bytes], 2 * room));
    const code = this.types.indexOf(type);
    this.write(id - this.last);
    this.write(code < 0 ? this.types.push(type) - 1 : code);
    this.write(agent + 1);
    this.write(cause < 0 ? 0 : id - cause);
    for (let at = 0; at < detail.length; at++) {
      const key = detail[at][0];
      const value = given[key];
      this.write(value === undefined ? 0 : 1 + this.codeOf(value, detail[at][1], key, type));
    }
    this.last = id;
  }

  drain(): Pack[] {
    if (this.size > 0) this.close();
    const { packs } = this;
    if (packs.length > 0) this.packs = [];
    return packs;
  }

  private codeOf(value: unknown, kind: NoteType['detail'][number][1], key: string, { name }: NoteType): number {
    if (kind === 'text' && typeof value === 'string')
      return this.words.get(value) ?? this.words.set(value, this.words.size).size - 1;
    if (kind === 'flag' && typeof value === 'boolean') return +value;
    if (kind === 'integer' && Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
    const wanted = { integer: 'a whole number of 0 or more', flag: 'true or false', text: 'text' }[kind];
    throw new Error(`The note "${name}" was given ${shown(value)} as "${key}", which takes ${wanted}.`);
  }

  private write(value: number): void {
    const { bytes } = this;
    let { size } = this;
    for (; value > 127; value = Math.floor(value / 128)) bytes[size++] = (value & 127) | 128;
    bytes[size] = value;
    this.size = size + 1;
  }

  private close(): void {
    const { first, last, types, words } = this;
    this.packs.push({
      first,
      last,
      legend: { types, words: [...words.keys()] },
      bytes: this.bytes.slice(0, this.size),
    });
    [this.size, this.types, this.words] = [0, [], new Map<string, number>()];
  }
}

/** Steps through a pack, and makes no object for a note until it is asked to. */
export class NoteCursor {
  id: number;
  type!: NoteType;
  /** These two are -1 for none. */
  agent = -1;
  cause = -1;
  private readonly codes: number[] = [];
  private at = 0;
  /** The detail that was last written out, and what from. Notes in a row often have the same. */
  private written: { type: NoteType; codes: number[]; detail: string } | undefined;

  constructor(private readonly pack: Pack) {
    this.id = pack.first;
  }

  /** Moves to the next note, and tells whether there was one. */
  next(): boolean {
    if (this.at >= this.pack.bytes.length) return false;
    this.id += this.read();
    const { detail } = (this.type = this.pack.legend.types[this.read()]);
    this.agent = this.read() - 1;
    const back = this.read();
    this.cause = back === 0 ? -1 : this.id - back;
    for (let slot = 0; slot < detail.length; slot++) this.codes[slot] = this.read();
    return true;
  }

  /** One entry of the note's detail. */
  value(key: string): string | number | boolean | undefined {
    const { detail } = this.type;
    for (let slot = 0; slot < detail.length; slot++) {
      if (detail[slot][0] !== key || this.codes[slot] === 0) continue;
      const [kind, code] = [detail[slot][1], this.codes[slot] - 1];
      return kind === 'text' ? this.pack.legend.words[code] : kind === 'flag' ? code === 1 : code;
    }
    return undefined;
  }

  note(): Note {
    const { id, type, agent, cause } = this;
    const detail = this.detail();
    return { id, type: type.name, agent: agent < 0 ? null : agent, cause: cause < 0 ? null : cause, detail };
  }

  private detail(): string {
    const { type, codes, written } = this;
    if (written?.type === type && written.codes.every((code, slot) => code === codes[slot])) return written.detail;
    const values: Record<string, unknown> = {};
    for (const [key] of type.detail) values[key] = this.value(key);
    return (this.written = { type, codes: [...codes], detail: JSON.stringify(values) }).detail;
  }

  private read(): number {
    const { bytes } = this.pack;
    let byte = bytes[this.at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) value += ((byte = bytes[this.at++]) & 127) * scale;
    return value;
  }
}

/** A cursor on each note in turn. */
export function* cursorsIn(packs: Iterable<Pack>): Generator<NoteCursor> {
  for (const pack of packs) for (const cursor = new NoteCursor(pack); cursor.next();) yield cursor;
}

export function* notesIn(packs: Iterable<Pack>): Generator<Note> {
  for (const cursor of cursorsIn(packs)) yield cursor.note();
}
