/** What a one-page export may hold. It is made to be sent, so of a run's text it has only speech and names. */
import type { RunRecord } from '../analysis/record.js';
import type { ClaimListing, ClaimTree, Deciding, Entries, RunDetail } from './protocol.js';
import { claimsOf, treeOf } from './topics/claims.js';
import { notesOf } from './topics/entries.js';
import { named } from './topics/fields.js';
import { logOf } from './topics/log.js';

/** Persona fields can be real people's answers, so a page has only those that were asked for or that a metric is split by. */
export function publicDetail(detail: RunDetail, asked: readonly string[]): RunDetail {
  const wanted = [
    ...asked.map((name) => named(detail.fields, name, 'field').name),
    ...detail.series.map(({ by }) => by),
  ];
  return {
    ...detail,
    ...{ tables: [], injected: [], asks: false },
    // A list is read from a whole table.
    boards: { ...detail.boards, market: detail.boards.market.map((board) => ({ ...board, lists: [] })) },
    fields: detail.fields.filter(({ name, persona }) => !persona || wanted.includes(name)),
    // A fault's message can name the user's files. The page is a snapshot, so it does not go on running.
    ...(detail.status === 'running'
      ? { status: 'stopped', reason: 'It was exported while it ran.' }
      : { reason: null }),
  };
}

/** Speech without its other arguments, and interventions by their name alone. */
export async function publicLog(record: RunRecord, { speaks }: RunDetail): Promise<Entries> {
  const done = await notesOf(record, "type = 'intervention'");
  const said = speaks ? await logOf(record, { tick: 0, type: 'speech' }, true) : { entries: [], names: {} };
  const entries = [
    ...done.entries.map((entry) => ({ ...entry, details: entry.details.filter(({ name }) => name === 'name') })),
    ...said.entries.map((entry) => ({ ...entry, details: [], decidedBy: null })),
  ];
  return {
    entries: entries.map((entry) => ({ ...entry, cause: null })).sort((a, b) => a.id - b.id),
    names: said.names,
  };
}

/** Fidelity is for all agents alone, since a group is a value of a persona field. */
export const publicMix = (mix: Deciding): Deciding => ({
  ...mix,
  standIns: mix.standIns.map((standIn) => ({ ...standIn, figures: standIn.figures.slice(0, 1) })),
});

/** Who told whom, without a claim's words or sources. A name that the scenario did not give may be made of private text. */
export async function publicClaims(record: RunRecord): Promise<{ claim: ClaimListing; tree: ClaimTree }[]> {
  const scenario = JSON.stringify(record.reader.header.study.document);
  const claims = claimsOf(record);
  const nameOf = (name: string) =>
    scenario.includes(JSON.stringify(name)) ? name : `claim ${claims.findIndex((claim) => claim.name === name) + 1}`;
  const found = [];
  for (const [at, { id, name, truth, corrects }] of claims.entries()) {
    found.push({
      claim: { id: `${at}`, name: nameOf(name), text: null, truth, corrects: corrects && nameOf(corrects) },
      tree: { ...(await treeOf(record, { claim: id })), sources: {} },
    });
  }
  return found;
}
