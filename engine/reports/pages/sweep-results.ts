/** A sweep's facts and tables, as both its report and its page in the viewer show them. */
import { basename } from 'node:path';

import type { Summary } from '../../experiments/effects.js';
import type { Sweep } from '../../experiments/reader.js';
import { CAVEATS, type Caveat, type Interval } from '../../experiments/statistics/intervals.js';
import {
  blockOf,
  designInWords,
  failuresOf,
  grouped,
  howToRead,
  inWords,
  placeOf,
  titleOf,
  verdictOf,
} from '../../experiments/wording.js';
import { countOf } from '../../files/text.js';
import { changedParams, standingOf, type Standing } from '../../scenario/validation.js';
import { counted, figure } from '../../world/problems.js';
import { distinct } from '../figures/chart.js';
import { markup, type Content } from '../markup.js';
import { aside, code, facts, paragraphs, table, under, withoutFolders } from './blocks.js';
import { modelsIn } from './models.js';

const MOST_BLOCKS = 100;

/** The index of the first condition of each distinct scenario. */
export const firstsOf = ({ layout: { conditions } }: Sweep): number[] =>
  distinct(conditions.map(({ recipe }) => recipe.setup)).map((setup) =>
    conditions.findIndex(({ recipe }) => recipe.setup === setup),
  );

/** A sweep counts as validated only if every arm's scenario says the same. */
export function standingOfSweep(sweep: Sweep): Standing {
  const { conditions } = sweep.layout;
  const documents = firstsOf(sweep).map((condition) => sweep.setup(condition).study.document);
  const isOne = distinct(documents.map(({ validation }) => JSON.stringify(validation))).length === 1;
  const [document] = documents;
  const departures = conditions.flatMap(({ recipe: { params, changes } }) => [
    ...changedParams({ document, params: { ...params, ...changes?.set } }),
    ...(changes?.events?.length ? ["the arms' events"] : []),
  ]);
  return standingOf(isOne ? document : {}, distinct(departures));
}

export function overviewOf({ layout, cells, seeds, status, reason }: Sweep): Content {
  const failed = cells.filter((cell) => cell.status === 'failed').length;
  const invalid = cells.reduce((sum, { failures }) => sum + (failures ?? 0), 0);
  const isWhole = cells.length === layout.conditions.length * layout.seeds.length;
  return facts({
    Scenario: layout.scenario,
    Design: designInWords(layout),
    Status: isWhole
      ? 'Done'
      : [
          `Not finished (${status}): ${countOf(cells.length, 'run')} so far, and ${countOf(seeds.length, 'whole seed')}. `,
          reason && withoutFolders(reason, layout.files),
        ],
    'Failed runs': failed > 0 && counted(failed),
    'Language models': modelsIn([{ since: 0, roles: layout.roles }]) ?? 'None',
    'Turns with no valid reply': invalid > 0 && counted(invalid),
  });
}

/** A table for each outcome, part and group, each under whatever `illustrate` gives for it. */
export function outcomesOf(sweep: Sweep, illustrate: (first: Summary) => Content = () => undefined): Content {
  const { layout, seeds } = sweep;
  if (seeds.length === 0) return paragraphs('No seed has all its runs yet, so there is nothing to compare.');
  const effects = grouped(sweep.effects(), blockOf);
  const sobol = grouped(sweep.sensitivities(), blockOf);
  const blocks = [...grouped(sweep.summaries(), blockOf)];
  const tables = blocks.slice(0, MOST_BLOCKS).map(([key, summaries]) => {
    const marks: Caveat[] = [];
    const marked = (interval: Interval, signed?: boolean): Content => {
      marks.push(...interval.caveats.filter((caveat) => !marks.includes(caveat)));
      const numbers = interval.caveats.map((caveat) => marks.indexOf(caveat) + 1).join(',');
      return [inWords(interval, signed), numbers && markup`<sup> [${numbers}]</sup>`];
    };
    const byPlace = grouped(effects.get(key) ?? [], placeOf);
    const rows = summaries.map((summary) => {
      const effect = byPlace.get(placeOf(summary))?.[0];
      const counts = distinct([summary.seeds, effect?.seeds ?? summary.seeds]);
      return [
        ...[placeOf(summary), marked(summary), summary.observed !== undefined && figure(summary.observed)],
        ...[
          effect && marked(effect, true),
          effect && verdictOf(effect),
          (effect ?? summary).range?.map(figure).join(' to '),
        ],
        counts.some((count) => count !== seeds.length) && counts.join(', paired '),
      ];
    });
    const indices = (sobol.get(key) ?? []).map((row) => [
      ...[summaries.length > 1 && placeOf(row), code(row.factor)],
      ...[row.first, row.total].map(
        ({ estimate, low, high }) => `${estimate.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`,
      ),
      counted(row.points),
    ]);
    const [first] = summaries;
    return under(
      3,
      titleOf(
        layout.outcomes.find(({ name }) => name === first.outcome)!,
        first,
      ),
      illustrate(first),
      table(
        [
          'Arm',
          first.part === 'chance' ? '#Chance' : '#Mean',
          '#Observed',
          `#Change from ${layout.baseline}`,
          'Verdict',
          '#Range over rows',
          '#Seeds',
        ],
        rows,
      ),
      table(['Arm', 'Sobol index of', '#By itself', '#With interactions', '#Points'], indices),
      marks.map((caveat, at) => aside(`[${at + 1}] ${CAVEATS[caveat]}`)),
    );
  });
  return [
    aside(howToRead(sweep, [...effects.values()].flat().length).join(' ')),
    tables,
    aside(
      blocks.length > MOST_BLOCKS && [
        `And ${counted(blocks.length - MOST_BLOCKS)} more: `,
        code(`populace export ${nameOf(sweep)} --table summary`),
      ],
    ),
  ];
}

export const nameOf = ({ file }: Sweep): string => (file === null ? 'FILE' : basename(file));

export const failedRunsOf = (sweep: Sweep): Content =>
  under(
    3,
    'Failed runs',
    table(
      ['#Runs', 'Such as', 'Reason'],
      failuresOf(sweep).map((same) => {
        const [{ id, seed, condition, reason }] = same;
        return [
          counted(same.length),
          `cell ${id} (${sweep.layout.conditions[condition].arm}, seed ${seed})`,
          withoutFolders(reason, sweep.layout.files),
        ];
      }),
    ),
  );
