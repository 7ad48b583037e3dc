/** What the reports of a calibration and of an audit have in common. */
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

import type { CampaignResult } from '../../experiments/campaign.js';
import { openSweep } from '../../experiments/reader.js';
import { isSweepFile } from '../../record/sweep-file.js';
import { standingOf } from '../../scenario/validation.js';
import { counted, InputError } from '../../world/problems.js';
import type { Content } from '../markup.js';
import { aside, facts, paragraphs, withoutFolders } from './blocks.js';
import { spendOf } from './models.js';
import type { Subject } from './subject.js';
import { studyOf } from './sweep-study.js';
import { standingOfSweep } from './sweep-results.js';

export interface Findings {
  overview: Record<string, Content>;
  results: Content;
  /** The sweep whose design and methods stand for the whole, and what it was for. */
  stage: [file: string, role: string];
}

export async function campaignSubject<Result extends CampaignResult>(
  result: Result,
  findingsOf: (result: Result) => Findings,
): Promise<Subject> {
  const { kind, name, description, folder, status, reason, cost, notes, files } = result;
  if (status === 'running')
    throw new InputError(`${folder} is still running, or was killed. Let it end, or go on with it, first.`);
  const { overview, results, stage } = findingsOf(result);
  const file = join(folder, stage[0]);
  const sweep = isSweepFile(file) ? openSweep(file) : undefined;
  try {
    const study = sweep
      ? await studyOf(sweep)
      : [{ title: 'Methods', content: paragraphs(`They are read from ${stage[0]}, which the folder lacks.`) }];
    if (sweep) study[0].content = [aside(`This is the design of ${stage[0]}, ${stage[1]}.`), study[0].content];
    const provenance = facts({
      Folder: basename(resolve(folder)),
      Files: files.filter((each) => existsSync(join(folder, each))).join(', '),
      'Made with': `Populace ${result.populace}`,
      Cost: `${counted(cost.runs)} runs and ${counted(cost.turns)} turns`,
    });
    return {
      kind: `Report of ${kind === 'audit' ? 'an' : 'a'} ${kind}`,
      title: name,
      description,
      inputs: sweep?.layout.files ?? [],
      standing: sweep ? standingOfSweep(sweep) : standingOf({}, []),
      overview: facts({
        ...overview,
        Status: status === 'done' ? 'Done' : `Not finished: ${withoutFolders(reason ?? status)}`,
      }),
      sections: [
        { title: 'Results', content: [results, notes.map((note) => aside(withoutFolders(note)))] },
        ...study,
        { title: 'Provenance', content: [provenance, spendOf(cost.model)] },
      ],
    };
  } finally {
    sweep?.close();
  }
}
