import {
  centreOf,
  gap,
  isOutdoors,
  placesOf,
  type Box,
  type Layout,
  type Place,
  type Point,
  type Sketch,
  type Stretch,
  type Ways,
} from './places.js';

/** Metres. A block has two rows of lots, back to back, and a street on each side. */
const LOT = 20;
const LOTS_IN_ROW = 4;
const VERGE = 5;
const BLOCK_WIDTH = LOTS_IN_ROW * LOT + 2 * VERGE;
const BLOCK_HEIGHT = 2 * LOT + 2 * VERGE;

/** The fractional parts of its multiples fall evenly between 0 and 1, with no visible pattern. */
export const evenly = (index: number): number => (index * 0.6180339887498949) % 1;

/**
 * Lays towns out in a row along one road, each on a grid of streets. Parks and squares take a block each, and other
 * public places lie thickest near the middle. A town with a name becomes a district.
 */
export function layOut(towns: readonly { name?: string; places: readonly Sketch[] }[], apart = 0): Layout {
  const stretches: Stretch[] = [];
  let left = 0;
  const sketches = towns.flatMap(({ name, places }, index): Sketch[] => {
    const greens = places.filter(({ type }) => isOutdoors(type));
    const built = places.filter(({ type }) => !isOutdoors(type));
    const blocks = greens.length + Math.ceil(built.length / (2 * LOTS_IN_ROW));
    const columns = Math.ceil(Math.sqrt((blocks * BLOCK_HEIGHT * 1.3) / BLOCK_WIDTH));
    const rows = Math.ceil(blocks / columns);
    if (index > 0)
      stretches.push([
        { x: left, y: 0 },
        { x: (left += BLOCK_WIDTH * Math.ceil(apart / BLOCK_WIDTH)), y: 0 },
      ]);
    const box = {
      ...{ x: left, y: -BLOCK_HEIGHT * Math.floor(rows / 2) },
      ...{ width: columns * BLOCK_WIDTH, height: rows * BLOCK_HEIGHT },
    };
    left += box.width;
    for (let x = box.x; x <= left; x += BLOCK_WIDTH)
      stretches.push([
        { x, y: box.y },
        { x, y: box.y + box.height },
      ]);
    for (let y = box.y; y <= box.y + box.height; y += BLOCK_HEIGHT)
      stretches.push([
        { x: box.x, y },
        { x: left, y },
      ]);
    const placed = fill(box, greens, built);
    return name === undefined ? placed : [{ name, type: 'district', box, places: placed }];
  });
  return { places: placesOf(sketches), ways: new Streets(stretches) };
}

function fill(town: Box, greens: readonly Sketch[], built: readonly Sketch[]): Sketch[] {
  const middle = centreOf(town);
  const blocks: Box[] = [];
  for (let y = town.y + VERGE; y < town.y + town.height; y += BLOCK_HEIGHT)
    for (let x = town.x + VERGE; x < town.x + town.width; x += BLOCK_WIDTH)
      blocks.push({ x, y, width: LOTS_IN_ROW * LOT, height: 2 * LOT });
  blocks.sort((a, b) => gap(centreOf(a), middle) - gap(centreOf(b), middle));
  const placed = greens.map((green, index): Sketch => {
    const [box] = blocks.splice(Math.floor(evenly(index) * blocks.length), 1);
    return { ...green, box };
  });
  const publics = built.filter(({ type }) => type !== 'home');
  const homes = built.filter(({ type }) => type === 'home');
  for (let lot = 0, taken = 0; lot < built.length; lot++) {
    const isPublic = taken < publics.length * Math.sqrt((lot + 1) / built.length) || lot - taken === homes.length;
    const sketch = isPublic ? publics[taken++] : homes[lot - taken];
    const block = blocks[Math.floor(lot / (2 * LOTS_IN_ROW))];
    const [width, height] = isPublic
      ? [18, 18]
      : [11 + Math.floor(5 * evenly(lot)), 10 + Math.floor(5 * evenly(3 * lot))];
    const x = block.x + LOT * ((lot >> 1) % LOTS_IN_ROW) + (LOT - width) / 2;
    placed.push({ ...sketch, box: { x, y: lot % 2 ? block.y + block.height - height : block.y, width, height } });
  }
  return placed;
}

const streetOf = ({ y, height }: Box): number => BLOCK_HEIGHT * Math.round((y + height / 2) / BLOCK_HEIGHT);

/** The cross street by which to turn on the way from one x to another. */
function turning(from: number, to: number): number {
  const [west, east] = [BLOCK_WIDTH * Math.floor(from / BLOCK_WIDTH), BLOCK_WIDTH * Math.ceil(from / BLOCK_WIDTH)];
  return from - west + Math.abs(to - west) < east - from + Math.abs(to - east) ? west : east;
}

/** On a grid the way is worked out and not searched for, so a city of any size needs no table of routes. */
class Streets implements Ways {
  constructor(readonly stretches: readonly Stretch[]) {}

  distance(from: Place, to: Place): number {
    const [x1, x2, y1, y2] = [from.x + from.width / 2, to.x + to.width / 2, streetOf(from), streetOf(to)];
    const doors = Math.abs(from.y + from.height / 2 - y1) + Math.abs(to.y + to.height / 2 - y2);
    if (from.district !== to.district) return doors + Math.abs(x2 - x1) + Math.abs(y1) + Math.abs(y2);
    const turn = y1 === y2 ? x1 : turning(x1, x2);
    return doors + Math.abs(turn - x1) + Math.abs(y2 - y1) + Math.abs(x2 - turn);
  }

  route(from: Place, to: Place): Point[] {
    const [start, end, y1, y2] = [centreOf(from), centreOf(to), streetOf(from), streetOf(to)];
    const far = from.district !== to.district;
    const first = !far && y1 === y2 ? start.x : turning(start.x, end.x);
    const [road, last] = far ? [0, turning(end.x, start.x)] : [y2, first];
    const [xs, ys] = [
      [start.x, start.x, first, first, last, last, end.x, end.x],
      [start.y, y1, y1, road, road, y2, y2, end.y],
    ];
    return xs.map((x, at) => ({ x, y: ys[at] }));
  }
}
