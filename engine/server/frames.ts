import { crc32 } from 'node:zlib';

import type { RunRecord } from '../analysis/record.js';
import { agentFields, type State } from '../analysis/state.js';
import { formatTime } from '../world/clock.js';
import { valuesByCode } from '../world/fields.js';
import { InputError, suggest } from '../world/problems.js';
import { mix } from '../world/random.js';
import { relationNames } from '../world/relation.js';
import type { Frame, Ties } from './protocol.js';

/** How many agents the page is sent at most. A network's layout is far slower than drawing dots. */
const MOST_AGENTS = { space: 250_000, network: 5_000, none: 20_000 };

/** The rows to send: those whose id hashes below a bound, so that an agent is in the sample at every tick or at none. */
function sample({ reader }: RunRecord, state: State): Int32Array {
  const { space, networks } = reader.header;
  const most = MOST_AGENTS[space ? 'space' : networks.length > 0 ? 'network' : 'none'];
  const largest = Math.max(
    ...[0, reader.keyframeBefore(reader.lastTick)].map((tick) => reader.tick(tick).extents![0][0]),
  );
  if (largest <= most) return state.rows;
  const ids = state.values('agents', 'id');
  return state.rows.filter((row) => (mix(ids[row] + 1) >>> 0) / 0x100000000 < most / largest);
}

export async function frameOf(record: RunRecord, tick: number, name?: string): Promise<Frame> {
  const { header } = record.reader;
  const fields = agentFields(header);
  const field = fields.find((each) => each.name === name);
  if (name !== undefined && !field)
    throw new InputError(
      `unknown field "${name}". ${suggest(
        name,
        fields.map((each) => each.name),
      )}`,
    );
  const state = await record.stateAt(tick);
  const rows = sample(record, state);
  const pick = <Value>(read: (row: number) => Value): Value[] => Array.from(rows, read);
  const stored = (column: string) => state.values('agents', column);
  const ids = stored('id');
  const codes = field && valuesByCode(field.field) && stored(field.column);
  const read = codes
    ? (row: number) => (codes[row] === 0 ? null : codes[row] - 1)
    : field
      ? state.reader(field)
      : () => null;
  const frame: Frame = {
    ...{ tick, time: formatTime(header.calendar, state.time) ?? null, agents: state.rows.length, tiesVersion: 0 },
    ids: pick((row) => ids[row]),
    values: pick((row) => read(row) as number | null),
  };
  if (header.space) {
    const [x, y] = ['x', 'y'].map((axis) =>
      pick(state.reader(fields.find(({ column }) => column === `${header.space!.type}.${axis}`)!)),
    );
    const placed = <Value>(values: Value[]) => values.filter((_, index) => x[index] !== null);
    return {
      ...frame,
      ids: placed(frame.ids),
      values: placed(frame.values),
      x: placed(x) as number[],
      y: placed(y) as number[],
    };
  }
  if (header.networks.length === 0) return frame;
  const names = relationNames(header.networks[0].name);
  const columns = [ids, stored(names.degree), state.values(names.slots, 'target')];
  return {
    ...frame,
    tiesVersion: columns.reduce((sum, values) => (values.length === 0 ? sum : crc32(values, sum)), 0),
  };
}

export async function tiesOf(record: RunRecord, tick: number): Promise<Ties> {
  const network = record.reader.header.networks.at(0);
  if (!network) return { pairs: [], total: 0 };
  const state = await record.stateAt(tick);
  const ids = state.values('agents', 'id');
  const sent = new Uint8Array(ids.length);
  for (const row of sample(record, state)) sent[row] = 1;
  const ties: Ties = { pairs: [], total: 0 };
  state.forEachTie(network, state.rows, (from, to) => {
    ties.total++;
    if (sent[from] & sent[to]) ties.pairs.push(ids[from], ids[to]);
  });
  return ties;
}
