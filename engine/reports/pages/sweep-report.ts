import type { Summary } from '../../experiments/effects.js';
import type { Sweep } from '../../experiments/reader.js';
import { partsOf } from '../../experiments/trace.js';
import { distinct } from '../../world/lists.js';
import type { ChartOptions } from '../figures/chart.js';
import { panelsOf } from '../figures/draw.js';
import { axesOf, sweepChart } from '../figures/sweep-charts.js';
import type { Content } from '../markup.js';
import { aside, charted, code, facts, gallery } from './blocks.js';
import { decidersOfSweep } from './deciders.js';
import { callsOf } from './models.js';
import type { Subject } from './subject.js';
import { failedRunsOf, nameOf, outcomesOf, overviewOf, standingOfSweep } from './sweep-results.js';
import { studyOf } from './sweep-study.js';

const MOST_METRICS = 12;

function figuresOf(sweep: Sweep, views: ChartOptions[]): Content {
  return gallery(
    views.map((view) =>
      charted(
        () => sweepChart(sweep, view),
        (chart) =>
          views.length === 1 ||
          panelsOf(chart).length > 1 ||
          chart.points.some(({ x }) => String(x).length > 22 && chart.form === 'rows'),
      ),
    ),
  );
}

function illustrated(sweep: Sweep, { outcome, part, group }: Summary): Content {
  if (group !== null) return undefined;
  const { sample, arms, baseline } = sweep.layout;
  const sampled = axesOf(sweep.layout).filter((name) => sample?.factors.includes(name));
  const views: ChartOptions[] = [
    ...(sample?.type === 'sobol'
      ? part === 'size'
        ? []
        : [{ sobol: true }]
      : sampled.length > 0
        ? sampled.slice(0, 6).map((x) => ({ x }))
        : [{}]),
    ...(arms.length > 1 && baseline !== null ? [{ difference: true, ...(sample && { x: 'arm' }) }] : []),
  ];
  return figuresOf(
    sweep,
    views.map((view) => ({ ...view, outcome, part })),
  );
}

function overTime(sweep: Sweep): Content {
  const measured = sweep.layout.outcomes.map(({ metric }) => metric);
  const names = distinct([...measured, ...sweep.metrics().map((name) => partsOf(name).metric)]);
  const shown = distinct(measured).slice(0, MOST_METRICS);
  return [
    figuresOf(
      sweep,
      shown.map((metric) => ({ metric })),
    ),
    aside(
      names.length > shown.length && [
        `Not drawn here: ${names.slice(shown.length).join(', ')}. For one, run `,
        code(`populace plot ${nameOf(sweep)} --metric NAME`),
        '.',
      ],
    ),
  ];
}

export async function sweepSubject(sweep: Sweep): Promise<Subject> {
  const { layout, database, spend } = sweep;
  const { versions } = layout;
  const standing = standingOfSweep(sweep);
  const provenance = facts({
    File: sweep.file && nameOf(sweep),
    'Made with': `Populace ${versions.populace} on Node ${versions.node}`,
    "Each run's hash": code(`populace export ${nameOf(sweep)} --table runs`),
    'To repeat a run': code(`populace sweep ${nameOf(sweep)} --cell 1`),
  });
  return {
    kind: 'Report of a sweep',
    title: layout.name,
    description: layout.description,
    standing,
    overview: overviewOf(sweep),
    sections: [
      { title: 'Results', content: [outcomesOf(sweep, (first) => illustrated(sweep, first)), failedRunsOf(sweep)] },
      ...(sweep.seeds.length > 0 ? [{ title: 'Over time', content: overTime(sweep) }] : []),
      ...decidersOfSweep(sweep),
      ...(await studyOf(sweep)),
      { title: 'Provenance', content: [provenance, callsOf(database, spend)] },
    ],
    inputs: layout.files,
  };
}
