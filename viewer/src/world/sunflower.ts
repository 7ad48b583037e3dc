import type { Frame } from '../../../engine/server/protocol.js';
import type { Marks, Surface } from './marks.js';

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Seats a well-mixed population. Agents keep their seats while they live; newcomers take the innermost free ones. */
export class Sunflower {
  #ids: number[] = [];
  #seats = new Int32Array();
  #capacity = 1;

  marks(frame: Frame, surface: Surface): Marks {
    this.#seat(frame.ids);
    const reach = Math.min(surface.width, surface.height) / 2;
    const spacing = Math.min(reach / (Math.sqrt(this.#capacity) + 1), 18 * surface.ratio);
    const x = new Float64Array(this.#seats.length);
    const y = new Float64Array(this.#seats.length);
    this.#seats.forEach((seat, index) => {
      const distance = spacing * Math.sqrt(seat + 0.5);
      x[index] = surface.width / 2 + distance * Math.cos(seat * GOLDEN_ANGLE);
      y[index] = surface.height / 2 + distance * Math.sin(seat * GOLDEN_ANGLE);
    });
    return { shape: 'dot', x, y, radius: 0.7 * spacing };
  }

  #seat(ids: number[]) {
    if (ids.length === this.#ids.length && ids.every((id, index) => id === this.#ids[index])) return;
    const held = new Map(this.#ids.map((id, index) => [id, this.#seats[index]]));
    this.#capacity = Math.max(this.#capacity, ids.length);
    const seats = Int32Array.from(ids, (id) => held.get(id) ?? -1);
    const taken = new Uint8Array(this.#capacity);
    for (const seat of seats) if (seat >= 0) taken[seat] = 1;
    let free = -1;
    this.#seats = seats.map((seat) => (seat >= 0 ? seat : (free = taken.indexOf(0, free + 1))));
    this.#ids = ids;
  }
}
