import { defineMechanic, flag, grid, integer, z, type DeclaredTable, type Grid, type Row } from 'populace';

/** As in the floor, each cell counts each group within sight of it, so that a look is one read. */
export default defineMechanic({
  name: 'schelling',
  settings: z.strictObject({ wanted: z.int(), steps: z.int() }),
  uses: { grid },
  fields: { red: flag() },
  tables: { cells: { reds: integer(), blues: integer() } },
  start({ me }) {
    me.red = me.id % 2 === 0;
  },
  setup({ agents, grid, tables }) {
    tables.cells.addMany(grid.width * grid.height);
    agents.forEach((agent) => announce(grid, tables.cells, grid.cellOf(agent), agent.red, 1));
  },
  sees: { alike: integer() },
  observe({ me, grid, tables }) {
    const cell = tables.cells.at(grid.cellOf(me));
    return { alike: me.red ? cell.reds : cell.blues };
  },
  actions: {
    move: {
      description: 'Move to a vacant home.',
      resolve({ me, grid, tables, random }) {
        announce(grid, tables.cells, grid.cellOf(me), me.red, -1);
        grid.moveToVacancy(me, random);
        announce(grid, tables.cells, grid.cellOf(me), me.red, 1);
      },
    },
  },
  rule({ seen, settings, act }) {
    if (seen.alike < settings.wanted) act.move();
  },
  metrics: {
    content({ agents, grid, tables, clock, settings }) {
      if (clock.tick < settings.steps) return undefined;
      return agents.share((agent) => {
        const cell = tables.cells.at(grid.cellOf(agent));
        return (agent.red ? cell.reds : cell.blues) >= settings.wanted;
      });
    },
  },
});

function announce(
  grid: Pick<Grid, 'forEachAround'>,
  cells: DeclaredTable<Row & { reds: number; blues: number }>,
  at: number,
  red: boolean,
  change: number,
): void {
  if (red) grid.forEachAround(at, (cell) => (cells.at(cell).reds += change));
  else grid.forEachAround(at, (cell) => (cells.at(cell).blues += change));
}
