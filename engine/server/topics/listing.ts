import { basename, extname } from 'node:path';

import { paramsOf } from '../../analysis/info.js';
import type { RunRecord } from '../../analysis/record.js';
import type { Header } from '../../record/format.js';
import type { RunListing } from '../protocol.js';

/** A module goes by its file's name alone, since its path says where the user keeps things. */
function mindsOf({ study, shareable }: Header): string[] {
  if (shareable) return [];
  const minds = (study.document.minds ?? []) as (string | { use: string; where?: unknown })[];
  const entries = minds.map((mind) => (typeof mind === 'string' ? { use: mind } : mind));
  const names = entries.map(({ use }) => {
    const name = use.startsWith('$') ? String(paramsOf(study)[use.slice(1)]) : use;
    return basename(name, extname(name));
  });
  // Those whom no entry covers follow the rules.
  return [...new Set(entries.some(({ where }) => where === undefined) ? names : [...names, 'rule'])];
}

export function listingOf(id: string, { reader }: RunRecord): RunListing {
  const { header, lastTick } = reader;
  const { status, reason } = reader.ending;
  const { end, calendar } = header;
  return {
    ...{ id, status, reason, scenario: header.study.name, seed: header.seed },
    ticks: lastTick,
    planned: end.ticks ?? (end.time === undefined ? null : Math.ceil(end.time / calendar.step)),
    agents: reader.tick(lastTick).agents,
    minds: mindsOf(header),
    models: [...new Set(header.models.flatMap(({ roles }) => Object.values(roles)))],
    set: header.study.params,
    parent: header.parent ? { id: basename(header.parent.file, '.sqlite'), tick: header.parent.tick } : null,
  };
}
