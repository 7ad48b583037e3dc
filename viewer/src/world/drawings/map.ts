import { median } from 'd3';
import type { Frame, Place, TownMap } from '../../../../engine/server/protocol.js';
import { boxAround, boxOn, dotRadius, GOLDEN_ANGLE, overlap, type Box, type Marks, type View } from '../marks.js';
import { textWidth } from '../words.js';
import type { Backdrop, Label } from './drawing.js';

const MOST_LABELS = 90;

/** Types that people expect in a colour get it, as a hue in degrees. The others take the rest in turn. */
const EXPECTED: [RegExp, number][] = [
  [/park|garden|field|farm|forest|wood|green|meadow/i, 135],
  [/water|river|lake|pond|harbou?r|sea\b/i, 235],
  [/home|house|residen/i, 72],
];
const OTHER_HUES = [25, 270, 195, 325, 105, 300, 0];

function boxOf({ places, paths }: TownMap): Box {
  const along = (axis: 'x' | 'y', side: 'width' | 'height', parity: number) => [
    ...places.flatMap((place) => [place[axis], place[axis] + place[side]]),
    ...paths.filter((_, at) => at % 2 === parity),
  ];
  const box = boxAround(along('x', 'width', 0), along('y', 'height', 1)) ?? { x: 0, y: 0, width: 0, height: 0 };
  const rim = Math.max(box.width, box.height) / 36 || 1;
  return { x: box.x - rim, y: box.y - rim, width: box.width + 2 * rim, height: box.height + 2 * rim };
}

/** The side of an ordinary room, which dots and paths are sized by. */
const scaleOf = ({ places }: TownMap, box: Box) =>
  median(places, ({ holds, width, height }) => (holds ? null : Math.min(width, height))) || box.width / 20;

export function mapBackdrop(map: TownMap): Backdrop & { scale: number } {
  const { places, paths } = map;
  const box = boxOf(map);
  const scale = scaleOf(map, box);
  // A place with others in it, far larger than a building, is land: the paths run over it.
  const isLand = ({ holds, width, height }: Place) => holds && Math.min(width, height) > 6 * scale;
  // A room takes the colour of its building.
  const isRoom = ({ parent }: Place) => parent !== null && !isLand(places[parent]);
  const hues = new Map<string | null, number | undefined>([[null, undefined]]);
  let others = 0;
  for (const { type } of places.filter((place) => !isRoom(place) && !isLand(place))) {
    if (!hues.has(type))
      hues.set(type, EXPECTED.find(([words]) => words.test(type!))?.[1] ?? OTHER_HUES[others++ % OTHER_HUES.length]);
  }
  const screen = (view: View) => ({ ...view, x: 0, y: 0 });

  return {
    box,
    scale,
    paint(context, view, palette) {
      const fill = (shape: Box, colour: string, corner: number) => {
        context.fillStyle = colour;
        context.beginPath();
        context.roundRect(shape.x, shape.y, shape.width, shape.height, corner);
        context.fill();
      };
      const tones = new Map(
        [...hues].map(([type, hue]) => [
          type,
          (['land', 'floor', 'wall'] as const).map((part) => palette.tint(hue, part)),
        ]),
      );
      const build = (place: Place) => {
        const shape = boxOn(place, view);
        const side = Math.min(shape.width, shape.height);
        if (!overlap(shape, screen(view))) return;
        const [land, floor, wall] = tones.get((isRoom(place) ? places[place.parent!] : place).type) ?? tones.get(null)!;
        fill(shape, isLand(place) ? land : floor, Math.min(4, side / 8));
        if (side < 7 || isLand(place)) return;
        Object.assign(context, { strokeStyle: wall, lineWidth: isRoom(place) ? 0.6 : 1 });
        context.stroke();
      };

      fill(boxOn(box, view), palette.ground, 12);
      places.filter(isLand).forEach(build);
      context.beginPath();
      for (let at = 0; at < paths.length; at += 4) {
        context.moveTo(paths[at] * view.k + view.x, paths[at + 1] * view.k + view.y);
        context.lineTo(paths[at + 2] * view.k + view.x, paths[at + 3] * view.k + view.y);
      }
      const road = Math.max(1, Math.min(22, 0.26 * scale * view.k));
      Object.assign(context, { lineCap: 'round', strokeStyle: palette.rule, lineWidth: road + 2 });
      if (road > 3) context.stroke();
      Object.assign(context, { strokeStyle: palette.road, lineWidth: road });
      context.stroke();
      places.filter((place) => !isLand(place)).forEach(build);
    },

    /** Outer places come first. A name is left out where it would not fit its place, or would cover another. */
    labels(view) {
      const labels: (Label & { box: Box })[] = [];
      for (const place of places) {
        const shape = boxOn(place, view);
        if (labels.length === MOST_LABELS) break;
        if (place.name === '' || shape.width < 26 || !overlap(shape, screen(view))) continue;
        const outer = !isRoom(place);
        const width = textWidth(place.name, outer ? '600 11px' : '10px');
        if (outer ? width > 2.2 * shape.width : Math.max(70, width + 8) > shape.width || shape.height < 26) continue;
        const roomy = !place.holds && shape.width > width + 12 && shape.height > (shape.width > 4 * width ? 22 : 64);
        const [x, y] = outer
          ? [shape.x + (shape.width - width) / 2, shape.y + (roomy ? 16 : -5)]
          : [shape.x + 5, shape.y + 12];
        const box = { x: x - 3, y: y - 10, width: width + 6, height: 13 };
        if (labels.some((other) => overlap(other.box, box))) continue;
        labels.push({ x, y, box, text: place.name, anchor: 'start', style: outer ? 'place' : 'room' });
      }
      return labels;
    },
  };
}

/** Agents at the very same spot stand around it, so that each can be seen and picked. */
export function mapMarks(frame: Frame, { box, scale }: { box: Box; scale: number }): Marks {
  const [x, y] = [frame.x!.slice(), frame.y!.slice()];
  const radius = Math.min(0.15 * scale, dotRadius(x.length, box.width * box.height));
  const crowds = new Map<number, number>();
  for (let index = 0; index < x.length; index++) {
    const spot = Math.round(x[index] / radius) * 65_537 + Math.round(y[index] / radius);
    const seat = crowds.get(spot) ?? 0;
    crowds.set(spot, seat + 1);
    if (seat === 0) continue;
    const distance = Math.min(1.3 * radius * Math.sqrt(seat + 1.5), scale / 2);
    x[index] += distance * Math.cos(seat * GOLDEN_ANGLE);
    y[index] += distance * Math.sin(seat * GOLDEN_ANGLE);
  }
  const least = x.length <= 200 ? 4.5 : x.length <= 2000 ? 2 : x.length <= 30_000 ? 1 : 0;
  return { shape: 'dot', ids: frame.ids, x, y, radius, least, most: 9, glide: Infinity };
}
