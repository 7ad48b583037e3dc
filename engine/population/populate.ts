import type { Scene } from '../expressions/vocabulary.js';
import type { DataColumn, DataTable } from '../files/table.js';
import type { Data } from '../scenario/data.js';
import type { GroupPlan, Plan, Recipe } from '../scenario/plan.js';
import type { Column } from '../world/column.js';
import { InputError } from '../world/problems.js';
import { Focus, Key, mix } from '../world/random.js';
import { shuffle } from '../world/shuffle.js';
import { firstRows } from '../world/table.js';
import type { World } from '../world/world.js';
import { bindAssignment } from './assign.js';

/** Adds the first agents, group by group, with their persona fields. */
export function populate(plan: Plan, scene: Scene, data: Data): void {
  const { agents } = scene.world;
  agents.reserve(plan.population.reduce((total, { count }) => total + count, 0));
  for (const group of plan.population) {
    const first = agents.append(group.count, agents.kinds.codes.get(group.kind)!);
    const rows = firstRows(agents.length).subarray(first, agents.length);
    drawPersonas(group, rows, new Key(0, 0).absorbText(group.name), scene, plan, data);
  }
}

/** Gives new rows their keys, which come from `origin` and their place in the group, and then their persona fields. */
export function drawPersonas(
  group: GroupPlan,
  rows: Int32Array,
  origin: Key,
  scene: Scene,
  { study }: Plan,
  data: Data,
): void {
  const { world } = scene;
  const keys = world.keys.values;
  for (let at = 0; at < rows.length; at++) {
    const low = (keys[2 * rows[at]] = mix(origin.low ^ mix(at + origin.high)));
    keys[2 * rows[at] + 1] = mix(origin.high + low);
    world.keys.touch(rows[at], rows[at] + 1);
  }
  const table = group.table && data.table(study.tables[group.table.place]);
  const sources =
    table &&
    (group.table!.drawn ? drawIndices(world, 'survey row', rows, weightsOf(group, table)) : firstRows(rows.length));
  for (const recipe of group.recipes) {
    if (recipe.type === 'value') {
      bindAssignment(recipe, scene)(rows);
      continue;
    }
    const column = world.agents.column(recipe.field.column);
    const [values, indices] =
      recipe.type === 'column'
        ? [storedValues(world, column, table!.columns[recipe.index]), sources!]
        : dealt(world, column, recipe, rows);
    for (let at = 0; at < rows.length; at++) column.write(rows[at], values[indices[at]]);
    // Later fields may count these labels, so the tallies have to be right by then.
    if (column.tally.length > 0) world.agents.retally(column);
  }
}

/** The stored values that a recipe deals from, and the index into them for each row. */
function dealt(
  world: World,
  column: Column,
  recipe: Extract<Recipe, { type: 'choice' | 'shuffle' }>,
  rows: Int32Array,
): [ArrayLike<number>, Int32Array] {
  const stream = `trait ${recipe.field.name}`;
  if (recipe.type === 'choice')
    return [
      recipe.labels.map((label) => stored(world, column, label)),
      drawIndices(world, stream, rows, recipe.weights),
    ];
  const focus = new Focus();
  const order = shuffle(rows, world.keys.values, 2, world.random(stream, 'life', focus));
  const { values, decoded } = world.agents.column(recipe.source.column);
  const recoded = decoded.map((value) => (value === undefined ? 0 : stored(world, column, value)));
  return [Float64Array.from(order, (row) => recoded[values[row]] ?? values[row]), firstRows(rows.length)];
}

const stored = (world: World, column: Column, value: string | number | boolean): number =>
  typeof value === 'number' ? value : (column.codes.get(value) ?? world.texts.codeOf(`${value}`));

function storedValues(world: World, column: Column, source: DataColumn): ArrayLike<number> {
  if (source.type === 'number') return source.values;
  if (source.type === 'flag') return source.values.map((value) => (value === value ? value + 1 : 0));
  const codes = source.labels.map((label) => stored(world, column, label));
  return source.codes.map((code) => (code < 0 ? 0 : codes[code]));
}

function weightsOf(group: GroupPlan, table: DataTable): ArrayLike<number> {
  const plan = group.table;
  if (plan!.weightIndex === undefined) return new Float64Array(table.rows).fill(1);
  const { values, header } = table.columns[plan!.weightIndex] as DataColumn & { values: Float64Array };
  const bad = values.findIndex((weight) => !(weight >= 0));
  if (bad < 0 && values.some((weight) => weight > 0)) return values;
  const fault = bad < 0 ? 'is 0 in every row' : `is ${values[bad] < 0 ? 'negative' : 'missing'} in data row ${bad + 1}`;
  throw new InputError({
    where: group.where(),
    message: `the weight "${header}" ${fault}. Give every row a weight; 0 leaves it out.`,
  });
}

/** For each row, an index drawn by its weight. */
function drawIndices(world: World, stream: string, rows: Int32Array, weights: ArrayLike<number>): Int32Array {
  let total = 0;
  const ends = Float64Array.from(weights, (weight) => (total += weight));
  const focus = new Focus();
  const random = world.random(stream, 'life', focus);
  return rows.map((row) => {
    focus.enter(row);
    const point = random.next() * total;
    let low = 0;
    for (let high = ends.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (ends[middle] > point) high = middle;
      else low = middle + 1;
    }
    return low;
  });
}
