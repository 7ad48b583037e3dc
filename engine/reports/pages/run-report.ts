import { basename } from 'node:path';

import { fidelityReports } from '../../analysis/fidelity.js';
import { infoOf, type RunInfo } from '../../analysis/info.js';
import { mixInWords } from '../../analysis/mix-words.js';
import { mixOf } from '../../analysis/mix.js';
import type { RunRecord } from '../../analysis/record.js';
import { standingOfRun } from '../../analysis/standing.js';
import { Recording } from '../../conduct/recording.js';
import { countOf } from '../../files/text.js';
import { wavesOf } from '../../questions/survey.js';
import { ledgerIn } from '../../record/calls.js';
import { summed } from '../../record/mix.js';
import type { RunReader } from '../../record/reader.js';
import { compile } from '../../scenario/compile.js';
import type { Plan } from '../../scenario/plan.js';
import { changedParams } from '../../scenario/validation.js';
import { distinct, grouped } from '../../world/lists.js';
import { counted, figure } from '../../world/problems.js';
import { panelsOf } from '../figures/draw.js';
import { metricsOf, runChart } from '../figures/run-charts.js';
import type { Content } from '../markup.js';
import {
  aside,
  charted,
  code,
  facts,
  gallery,
  listed,
  nameOfFile,
  paragraphs,
  table,
  under,
  withoutFolders,
} from './blocks.js';
import { decidersInWords, decidersOfRun } from './deciders.js';
import { methodsSection } from './methods-section.js';
import { methodsOf } from './methods.js';
import { callsOf, modelsIn } from './models.js';
import type { Subject } from './subject.js';
import { written } from './written.js';

const MOST_FIGURES = 60;
/** About one for every second pixel of a chart. */
const SPANS = 150;

function resultsOf(reader: RunReader): Content {
  const metrics = metricsOf(reader);
  if (metrics.length === 0) return paragraphs('This run has no metrics.');
  const rows = reader.database
    .prepare(
      `SELECT metric, group_name, part, max(iif(tick = 0, value, NULL)), min(value), max(value), max(iif(tick = ?, value, NULL))
       FROM measurements JOIN series ON series = id GROUP BY id ORDER BY id`,
    )
    .raw()
    .all(reader.lastTick) as [string, string | null, string | null, ...(number | null)[]][];
  const moving = metrics.filter((name) => rows.some(([metric, , , , low, high]) => metric === name && low !== high));
  return [
    aside('One run shows what can happen, and not how often. A sweep over many seeds gives intervals.'),
    gallery(
      moving.slice(0, MOST_FIGURES).map((metric) =>
        charted(
          () => runChart(reader, { metric }, SPANS),
          (chart) => moving.length === 1 || panelsOf(chart).length > 1,
        ),
      ),
    ),
    aside(moving.length < metrics.length && 'A metric that never changed is in the table only.'),
    aside(moving.length > MOST_FIGURES && `Only the first ${MOST_FIGURES} metrics are drawn.`),
    table(
      ['Metric', 'Group', 'Part', '#At the start', '#Lowest', '#Highest', '#At the end'],
      rows
        .filter(([metric]) => !reader.header.histograms.includes(metric))
        .map(([metric, group, part, ...values]) => [
          code(metric),
          group,
          part,
          ...values.map((value) => figure(value)),
        ]),
    ),
  ];
}

function surveysOf(reader: RunReader, plan: Plan): Content {
  const figures = wavesOf(reader, plan.surveys).filter(
    ({ statistic }) => statistic === 'mean' || statistic === 'share',
  );
  return Array.from(
    grouped(figures, ({ survey, item }) => `${survey}: ${item}`),
    ([title, own]) => {
      const columnOf = ({ statistic, option }: (typeof own)[number]) => option ?? statistic;
      const columns = distinct(own.map(columnOf));
      const rows = own
        .filter((each) => columnOf(each) === columns[0])
        .map((first) => {
          const line = own.filter(
            ({ wave, by, group }) => wave === first.wave && by === first.by && group === first.group,
          );
          const cells = columns.map((column) => line.find((each) => columnOf(each) === column)?.value?.toFixed(2));
          return [first.wave, first.by === null ? 'all' : `${first.by} ${first.group}`, counted(first.n), ...cells];
        });
      const by = distinct(own.map(({ answered_by }) => answered_by)).join(', ');
      return under(
        3,
        `Survey ${title}`,
        table(['Wave', 'Group', '#Answers', ...columns.map((column) => `#${column}`)], rows),
        aside(`Answered by: ${by}. The column of an option is its share.`),
      );
    },
  );
}

function happenedIn({ interventions }: RunInfo, name: string): string {
  const { tick, times } = interventions.find((each) => each.name === name) ?? {};
  return tick === undefined
    ? 'Did not happen'
    : times === 1
      ? `At tick ${counted(tick)}`
      : `${counted(times!)} times, from tick ${counted(tick)}`;
}

export async function runSubject(record: RunRecord): Promise<Subject> {
  const { reader } = record;
  const { header, database } = reader;
  const info = infoOf(reader);
  const { seed, parent, versions, inputs } = info;
  const file = basename(reader.file);
  const standing = standingOfRun(header);
  const models = modelsIn(header.models);
  const happened = (name: string) => happenedIn(info, name);
  const [mix, fidelity] = [await mixOf(record), fidelityReports(reader)];
  const conditions = {
    deciders: decidersInWords(summed(mix), fidelity),
    standing,
    models,
    inputs,
    end: header.end,
    seeds: seed,
    happened,
  };
  let surveys: Content;
  const methods = await methodsSection(
    header,
    conditions,
    () => compile(new Recording(reader).study()),
    (plan) => {
      surveys = surveysOf(reader, plan);
      return methodsOf(plan, conditions);
    },
  );
  const overview = facts({
    Status: [
      info.status === 'done' ? 'Done' : `Not finished (${info.status})`,
      info.reason && `: ${withoutFolders(info.reason, reader.files).replaceAll('`', '')}`,
    ],
    Run: `Seed ${seed}, ${countOf(info.ticks, 'tick')}, ${countOf(info.turns, 'turn')}`,
    'People at the end': counted(info.agents),
    'Language models': models ?? 'None',
    'Turns decided by': conditions.deciders.length > 0 && mixInWords(summed(mix)),
    'Params changed': listed(
      changedParams(header.study).map((name) => [code(name), ' = ', written(info.params[name])]),
    ),
    'Injected by an operator': listed(
      info.injected.map(({ tick, event }) => [code(String(event.name)), ` after tick ${counted(tick)}`]),
    ),
    'Forked from': parent && `${nameOfFile(parent.file)}, at tick ${counted(parent.tick)}`,
  });
  const provenance = [
    facts({
      File: [file, info.shareable && ', a shareable copy'],
      'Hash of the history': code(info.hash),
      "Parent's hash": parent && code(parent.hash),
      'Made with': `Populace ${versions.populace} on Node ${versions.node}`,
      Recording: info.recording.level,
      'To check it': !info.shareable && code(`populace verify ${file}`),
    }),
    callsOf(database, ledgerIn(database)?.spend),
  ];
  return {
    kind: 'Report of a run',
    title: info.scenario,
    description: info.description ?? undefined,
    standing,
    overview,
    sections: [
      { title: 'Results', content: [resultsOf(reader), surveys] },
      ...decidersOfRun(reader, mix, fidelity),
      methods,
      { title: 'Provenance', content: provenance },
    ],
    inputs: reader.files,
  };
}
