import { Lineage } from '../../analysis/lineage.js';
import type { RunRecord } from '../../analysis/record.js';
import type { RunReader } from '../../record/reader.js';
import type { ClaimListing, ClaimTree, Query } from '../protocol.js';

const MOST_ADOPTIONS = 100_000;

export const hasClaims = ({ database }: RunReader): boolean =>
  database.prepare(`SELECT 1 FROM note_packs WHERE instr(legend, '"role":"origin"')`).get() !== undefined;

export const claimsOf = (record: RunRecord): ClaimListing[] =>
  new Lineage(record)
    .claims()
    .map(({ mechanic, name, text, truth, corrects }) => ({ id: `${mechanic}.${name}`, name, text, truth, corrects }));

export async function treeOf(record: RunRecord, { claim }: Query<'tree'>): Promise<ClaimTree> {
  const { reader } = record;
  const { nodes, names, complete } = await new Lineage(record).tree(claim, { limit: MOST_ADOPTIONS });
  const indexOf = new Map(nodes.map(({ event }, index) => [event, index]));
  const atStart = reader.tick(0).events;
  const roots = nodes.flatMap(({ parent, source }, index) =>
    parent === null && source ? [[index, source] as const] : [],
  );
  return {
    ...{ names, complete, sources: Object.fromEntries(roots) },
    agents: Int32Array.from(nodes, ({ agent }) => agent),
    tellers: Int32Array.from(nodes, ({ from }) => from ?? -1),
    parents: Int32Array.from(nodes, ({ parent }) => indexOf.get(parent!) ?? -1),
    ticks: Int32Array.from(nodes, ({ event, tick }) => (event < atStart ? 0 : tick + 1)),
  };
}
