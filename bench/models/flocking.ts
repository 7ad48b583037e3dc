import { defineMechanic, number, plane, z } from 'populace';

const COHESION = 0.03;
const SEPARATION = 0.015;
const MATCHING = 0.05;

export default defineMechanic({
  name: 'flocking',
  settings: z.strictObject({ steps: z.int() }),
  uses: { plane },
  fields: { vx: number(), vy: number() },
  start({ me, random }) {
    const [x, y] = [random.normal(), random.normal()];
    const length = Math.sqrt(x * x + y * y);
    me.vx = x / length;
    me.vy = y / length;
  },
  sees: { pullX: number(), pullY: number() },
  observe({ me, plane }) {
    const near = plane.of(me);
    const vx = near.numbers('vx');
    const vy = near.numbers('vy');
    let x = 0;
    let y = 0;
    for (let index = 0; index < near.size; index++) {
      const dx = near.dx(index);
      const dy = near.dy(index);
      const pull = COHESION - SEPARATION * +(dx * dx + dy * dy < 1);
      x += pull * dx + MATCHING * vx.at(index);
      y += pull * dy + MATCHING * vy.at(index);
    }
    return { pullX: x / Math.max(1, near.size), pullY: y / Math.max(1, near.size) };
  },
  actions: {
    fly: {
      description: 'Fly one unit in this direction.',
      takes: { x: number(), y: number() },
      resolve({ me, plane }, { x, y }) {
        const length = Math.sqrt(x * x + y * y);
        me.vx = x / length;
        me.vy = y / length;
        plane.moveBy(me, me.vx, me.vy);
      },
    },
  },
  rule({ me, seen, act }) {
    act.fly({ x: me.vx + seen.pullX, y: me.vy + seen.pullY });
  },
  metrics: {
    alignment({ agents, clock, settings }) {
      if (clock.tick < settings.steps) return undefined;
      const [x, y] = [agents.sum(({ vx }) => vx), agents.sum(({ vy }) => vy)];
      return Math.sqrt(x * x + y * y) / agents.size;
    },
  },
});
