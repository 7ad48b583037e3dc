import type { RunRecord } from '../../analysis/record.js';
import type { State } from '../../analysis/state.js';
import type { Header } from '../../record/format.js';
import type { Values } from '../../world/column.js';
import { valuesByCode } from '../../world/fields.js';
import { InputError } from '../../world/problems.js';
import { decodeText } from '../../world/texts.js';
import type { Place, Query, TownMap } from '../protocol.js';

const PLACE = ['name', 'x', 'y', 'width', 'height'];
const PATH = ['x1', 'y1', 'x2', 'y2'];

/** The columns of one of a mechanic's tables that a map is drawn from. */
function tableOf(
  header: Header,
  state: State,
  mechanic: string,
  table: string,
  needed: string[],
  optional: string[] = [],
) {
  const store = header.stores.find(({ name }) => name === `${mechanic}.${table}`);
  const layoutOf = (name: string) =>
    store?.columns.find((column) => [name, `${mechanic}.${name}`].includes(column.name));
  const lacking = needed.find((name) => !layoutOf(name));
  if (!store || lacking)
    throw new Error(`The display of "${mechanic}" needs a table "${table}" with the field "${lacking}".`);
  const columns: Record<string, Values | undefined> = {};
  for (const name of ['kind', 'id', ...needed, ...optional])
    columns[name] = layoutOf(name) && state.values(store.name, layoutOf(name)!.name);
  return {
    columns,
    rows: () => [...columns.kind!.keys()].filter((row) => columns.kind![row] !== 0),
    words(name: string): (row: number) => string | null {
      const values = columns[name];
      if (!values) return () => null;
      const labels = valuesByCode(layoutOf(name)!.field!);
      if (labels) return (row) => labels[values[row]]?.toString() ?? null;
      const [bytes, ends] = [state.values('text bytes', 'bytes'), state.values('texts', 'ends')];
      return (row) => decodeText(bytes as Uint8Array, ends as Int32Array, values[row]) ?? null;
    },
  };
}

function tablesOf(header: Header, state: State, mechanic: string) {
  const map = Object.hasOwn(header.displays, mechanic) ? header.displays[mechanic].map : undefined;
  if (!map) throw new InputError(`"${mechanic}" has no map.`);
  return {
    places: tableOf(header, state, mechanic, map.places, PLACE, ['parent', 'type']),
    paths: map.paths === undefined ? undefined : tableOf(header, state, mechanic, map.paths, PATH),
  };
}

/** All that a map is drawn from: while these stay the same, so does the map. */
export function mapColumns(header: Header, state: State, mechanic: string): Values[] {
  const { places, paths } = tablesOf(header, state, mechanic);
  return [places, paths].flatMap((table) => Object.values(table?.columns ?? {})).filter((values) => !!values);
}

export async function mapOf(record: RunRecord, { tick, mechanic }: Query<'map'>): Promise<TownMap> {
  const { places, paths } = tablesOf(record.reader.header, await record.stateAt(tick), mechanic);
  const { id, parent, x, y, width, height } = places.columns as Record<string, Values>;
  const [name, type, rows] = [places.words('name'), places.words('type'), places.rows()];
  // A reference is its target's row, then its id plus one.
  const parentOf = (row: number) => (parent && id[parent[2 * row]] + 1 === parent[2 * row + 1] ? parent[2 * row] : -1);
  const holders = new Set(rows.map(parentOf));
  const depthOf = (row: number) => {
    let depth = 0;
    for (let outer = parentOf(row); outer >= 0 && depth < rows.length; outer = parentOf(outer)) depth++;
    return depth;
  };
  const drawn = rows
    .filter((row) => !Number.isNaN(x[row] + y[row] + width[row] + height[row]))
    .sort((a, b) => depthOf(a) - depthOf(b));
  const indexOf = new Map(drawn.map((row, index) => [row, index]));
  return {
    places: drawn.map((row): Place => ({
      ...{
        name: name(row) ?? '',
        type: type(row),
        parent: indexOf.get(parentOf(row)) ?? null,
        holds: holders.has(row),
      },
      ...{ x: x[row], y: y[row], width: width[row], height: height[row] },
    })),
    paths: Float32Array.from(paths?.rows().flatMap((row) => PATH.map((end) => paths.columns[end]![row])) ?? []),
  };
}
