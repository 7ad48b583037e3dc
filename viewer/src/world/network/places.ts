import { extent, mean } from 'd3';
import { dotRadius, type Marks, type Surface } from '../marks.js';
import { GOLDEN_ANGLE } from '../sunflower.js';
import { neighboursOf, type Graph, type Point } from './graph.js';

/** In the layout's units, where a tie at rest is 30 long. */
const LEAST_SPAN = 240;
const NEWCOMER_OFFSET = 24;

/** Beyond this many, newcomers who have left are forgotten, so that turnover cannot fill the memory. */
const MOST_NEWCOMERS = 50_000;

/** Where each agent of a network stays for the whole replay, with the origin at the centre. */
export class Places {
  readonly #settled: Map<number, Point>;
  readonly #newcomers = new Map<number, Point>();
  readonly #width: number;
  readonly #height: number;

  constructor(ids: number[], points: Point[]) {
    const [left = 0, right = 0] = extent(points, ({ x }) => x);
    const [top = 0, bottom = 0] = extent(points, ({ y }) => y);
    this.#width = Math.max(right - left, LEAST_SPAN) + 2 * NEWCOMER_OFFSET;
    this.#height = Math.max(bottom - top, LEAST_SPAN) + 2 * NEWCOMER_OFFSET;
    this.#settled = new Map(
      points.map(({ x, y }, index) => [ids[index], { x: x - (left + right) / 2, y: y - (top + bottom) / 2 }]),
    );
  }

  marks(graph: Graph, surface: Surface): Marks {
    if (!graph.ids.every((id) => this.#of(id))) this.#welcome(graph);
    const { width, height, ratio } = surface;
    const scale = Math.max(0, Math.min((width - 12 * ratio) / this.#width, (height - 12 * ratio) / this.#height));
    const area = this.#width * this.#height * scale ** 2;
    return {
      shape: 'dot',
      x: Float64Array.from(graph.ids, (id) => width / 2 + scale * this.#of(id)!.x),
      y: Float64Array.from(graph.ids, (id) => height / 2 + scale * this.#of(id)!.y),
      radius: Math.max(ratio, dotRadius(Math.max(this.#settled.size, graph.ids.length), 0.4 * area, ratio)),
    };
  }

  #of(id: number): Point | undefined {
    return this.#settled.get(id) ?? this.#newcomers.get(id);
  }

  /** A newcomer settles beside those it is tied to, or on the rim if it knows nobody. */
  #welcome(graph: Graph) {
    if (this.#newcomers.size > MOST_NEWCOMERS) {
      const present = new Set(graph.ids);
      for (const id of this.#newcomers.keys()) if (!present.has(id)) this.#newcomers.delete(id);
    }
    const neighbours = neighboursOf(graph);
    graph.ids.forEach((id, index) => {
      if (this.#of(id)) return;
      const known = neighbours[index].flatMap((other) => this.#of(graph.ids[other]) ?? []);
      const along = (axis: keyof Point, direction: number, span: number) => {
        const centre = mean(known, (point) => point[axis]);
        if (centre === undefined) return (direction * span) / 2;
        return Math.max(-span / 2, Math.min(span / 2, centre + direction * NEWCOMER_OFFSET));
      };
      const angle = id * GOLDEN_ANGLE;
      this.#newcomers.set(id, {
        x: along('x', Math.cos(angle), this.#width),
        y: along('y', Math.sin(angle), this.#height),
      });
    });
  }
}
