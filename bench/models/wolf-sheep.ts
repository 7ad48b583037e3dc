import { defineMechanic, grid, integer, number, z } from 'populace';

const SHEEP_GAIN = 5;
const WOLF_GAIN = 13;

/** As in the floor, a cell holds the tick from which its grass is grown, and not a countdown. */
export default defineMechanic({
  name: 'meadow',
  settings: z.strictObject({ regrowth: z.int(), sheepBreeding: z.number(), wolfBreeding: z.number(), steps: z.int() }),
  uses: { grid },
  fields: { energy: number() },
  tables: { grass: { grownAt: integer() } },
  setup({ agents, grid, tables, random, settings }) {
    agents.forEach(
      (agent) => (agent.energy = random.integer(1, 2 * (agent.kind === 'sheep' ? SHEEP_GAIN : WOLF_GAIN))),
    );
    tables.grass.addMany(grid.width * grid.height);
    tables.grass.all.forEach((cell) => (cell.grownAt = random.chance(0.5) ? 0 : random.integer(1, settings.regrowth)));
  },
  actions: {
    roam: {
      description: 'Take a step, and eat what is there.',
      resolve({ me, grid, tables, clock, settings, random, spawn, remove }) {
        grid.step(me, random);
        const cell = grid.cellOf(me);
        const isSheep = me.kind === 'sheep';
        let energy = me.energy - 1;
        if (isSheep) {
          const grass = tables.grass.at(cell);
          if (grass.grownAt <= clock.tick) {
            grass.grownAt = clock.tick + settings.regrowth;
            energy += SHEEP_GAIN;
          }
        } else {
          const prey = grid.at(cell, 'sheep').pick(random);
          if (prey && remove(prey)) energy += WOLF_GAIN;
        }
        if (energy < (isSheep ? 1 : 0)) remove(me);
        else if (random.chance(isSheep ? settings.sheepBreeding : settings.wolfBreeding))
          me.energy = spawn(me).energy = energy / 2;
        else me.energy = energy;
      },
    },
  },
  rule: ({ act }) => act.roam(),
  metrics: {
    grass: ({ tables, clock, settings }) =>
      clock.tick < settings.steps ? undefined : tables.grass.all.count(({ grownAt }) => grownAt <= clock.tick),
  },
});
