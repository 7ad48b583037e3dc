import type { Header } from '../record/format.js';
import { relationNames } from '../world/relation.js';
import { agentFields, type Cell, type State } from './state.js';

/** One way in which an agent differs between two runs. `field` is `(alive)` for one who is in only one of them. */
export type Difference = [id: number, field: string, a: Cell, b: Cell];

const ALIVE = '(alive)';

/** An agent's ties in one network, as sorted ids with any weights. */
function tiesReader(state: State, { name, weighted }: Header['networks'][number]): (row: number) => Cell {
  const names = relationNames(name);
  const [ids, starts, degrees] = ['id', names.start, names.degree].map((column) => state.values('agents', column));
  const targets = state.values(names.slots, 'target');
  const weights = weighted ? state.values(names.slots, 'weight') : undefined;
  return (row) =>
    Array.from({ length: degrees[row] }, (_, at) => starts[row] + at)
      .sort((one, other) => ids[targets[one]] - ids[targets[other]])
      .map((slot) => `${ids[targets[slot]]}${weights ? `:${weights[slot]}` : ''}`)
      .join(' ');
}

const sameValues = (a: State, b: State, store: string, column: string): boolean => {
  const [one, other] = [a, b].map((state) => {
    const { buffer, byteOffset, byteLength } = state.values(store, column);
    return new Uint8Array(buffer, byteOffset, byteLength);
  });
  return Buffer.compare(one, other) === 0;
};

/** Readers of the fields and networks that both runs have. A field is the same where its owner and name are. */
function commonReaders(a: State, b: State) {
  const theirs = agentFields(b.header);
  const fields = agentFields(a.header).flatMap((field) => {
    const other = theirs.find(({ column }) => column === field.column);
    return other ? [{ name: field.name, first: a.reader(field), second: b.reader(other) }] : [];
  });
  const networks = a.header.networks.flatMap((network) => {
    const other = b.header.networks.find(({ name }) => name === network.name);
    if (!other) return [];
    const { start, degree, slots } = relationNames(network.name);
    const untouched =
      network.weighted === other.weighted &&
      ['id', start, degree].every((column) => sameValues(a, b, 'agents', column)) &&
      ['target', ...(network.weighted ? ['weight'] : [])].every((column) => sameValues(a, b, slots, column));
    return untouched
      ? []
      : [{ name: `${network.name} (ties)`, first: tiesReader(a, network), second: tiesReader(b, other) }];
  });
  return [...fields, ...networks];
}

/** How the agents of two states differ, in the order of their ids. */
export function* differences(a: State, b: State): Generator<Difference> {
  const readers = commonReaders(a, b);
  const [[rowsA, idsA], [rowsB, idsB]] = [a, b].map((state) => [state.rows, state.values('agents', 'id')]);
  for (let atA = 0, atB = 0; atA < rowsA.length || atB < rowsB.length;) {
    const idA = atA < rowsA.length ? idsA[rowsA[atA]] : Infinity;
    const idB = atB < rowsB.length ? idsB[rowsB[atB]] : Infinity;
    if (idA !== idB) yield [Math.min(idA, idB), ALIVE, idA < idB, idB < idA];
    else {
      for (const { name, first, second } of readers) {
        const one = first(rowsA[atA]);
        const other = second(rowsB[atB]);
        if (one !== other) yield [idA, name, one, other];
      }
    }
    if (idA <= idB) atA++;
    if (idB <= idA) atB++;
  }
}

/** The mechanics' own tables that both runs have, and that hold different rows. */
export function differingTables(a: State, b: State): string[] {
  return a.header.stores.flatMap(({ name, columns }) => {
    const theirs = b.header.stores.find((store) => store.name === name)?.columns;
    if (!theirs || !name.includes('.')) return [];
    const differs = columns.some(({ name: column, field }) => {
      const other = theirs.find((each) => each.name === column);
      if (!other) return false;
      if (field?.type !== 'text' || other.field?.type !== 'text') return !sameValues(a, b, name, column);
      // The same text can have another code in each run.
      const [first, second] = [a, b].map((state) => Array.from(state.values(name, column), state.texts()));
      return first.length !== second.length || first.some((text, row) => text !== second[row]);
    });
    return differs ? name : [];
  });
}
