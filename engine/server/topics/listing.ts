import { basename, extname } from 'node:path';

import { mindsUsed } from '../../analysis/mix.js';
import type { RunRecord } from '../../analysis/record.js';
import type { RunReader } from '../../record/reader.js';
import { distinct } from '../../world/lists.js';
import type { RunListing } from '../protocol.js';

/** A module goes by its file's name alone, since its path says where the user keeps things. */
const mindsOf = (reader: RunReader): string[] =>
  distinct(mindsUsed(reader).map((name) => basename(name, extname(name))));

export function listingOf(id: string, { reader }: RunRecord): RunListing {
  const { header, lastTick } = reader;
  const { status, reason } = reader.ending;
  const { end, calendar } = header;
  return {
    ...{ id, status, reason, scenario: header.study.name, seed: header.seed },
    ticks: lastTick,
    planned: end.ticks ?? (end.time === undefined ? null : Math.ceil(end.time / calendar.step)),
    agents: reader.tick(lastTick).agents,
    minds: mindsOf(reader),
    models: distinct(header.models.flatMap(({ roles }) => Object.values(roles))),
    set: header.study.params,
    parent: header.parent ? { id: basename(header.parent.file, '.sqlite'), tick: header.parent.tick } : null,
  };
}
