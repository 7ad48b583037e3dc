import { NoteCursor, type Legend } from '../record/packed-notes.js';
import type { RunReader } from '../record/reader.js';

/** Where one pack of notes lies, and what is in it. */
export interface Place {
  first: number;
  last: number;
  /** The tick in which its notes were made. */
  tick: number;
  legend: Legend;
}

/** A run's packs of notes, in order. Only their legends are held in memory. */
export class NoteIndex {
  readonly places: Place[];

  constructor(private readonly reader: RunReader) {
    const select = reader.database.prepare(
      'SELECT first, last, max(0, tick - 1), legend FROM note_packs ORDER BY first',
    );
    this.places = (select.raw().all() as [number, number, number, string][]).map(([first, last, tick, legend]) => ({
      first,
      last,
      tick,
      legend: JSON.parse(legend) as Legend,
    }));
  }

  open({ first }: Place): NoteCursor {
    return new NoteCursor(this.reader.packs(first, first + 1)[0]);
  }

  /** A cursor on the note with this id, if it is a packed one. */
  find(id: number): { cursor: NoteCursor; tick: number } | undefined {
    const place = this.places.find(({ last }) => last >= id);
    if (!place || place.first > id) return undefined;
    const cursor = this.open(place);
    while (cursor.next() && cursor.id < id);
    return cursor.id === id ? { cursor, tick: place.tick } : undefined;
  }
}
