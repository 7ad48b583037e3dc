import type { RunRecord } from '../../analysis/record.js';
import { ledgerIn } from '../../record/calls.js';
import type { RunReader } from '../../record/reader.js';
import type { Spending } from '../protocol.js';
import { notesOf } from './entries.js';

const MOST_FAILURES = 100;

export const asksModels = ({ header, database }: RunReader): boolean =>
  header.models.length > 0 || database.prepare('SELECT 1 FROM calls WHERE model NOT NULL').get() !== undefined;

export async function spendingOf(record: RunRecord): Promise<Spending> {
  const { reader } = record;
  const { database } = reader;
  const all = <Row>(sql: string) => database.prepare(sql).all() as Row[];
  const counted = reader.keyframeBefore(reader.lastTick);
  return {
    ledger: ledgerIn(database) ?? null,
    models: all(
      `SELECT model, count(*) AS answers, total(input_tokens) AS inputTokens, total(output_tokens) AS outputTokens,
         sum(cost) AS cost, avg(seconds) AS seconds, max(estimated) AS estimated
       FROM calls WHERE model NOT NULL GROUP BY model ORDER BY answers DESC`,
    ),
    tokens: all(
      'SELECT tick, total(input_tokens) + total(output_tokens) AS tokens FROM calls GROUP BY tick ORDER BY tick',
    ),
    replies: { tick: counted, counts: reader.tick(counted).progress?.replies ?? {} },
    // A mind notes a turn that got no valid reply as its `failure`.
    failures: await notesOf(record, "type LIKE '%.failure'", MOST_FAILURES),
  };
}
