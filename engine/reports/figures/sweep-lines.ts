import type { Sweep } from '../../experiments/reader.js';
import { partsOf } from '../../experiments/trace.js';
import { countOf } from '../../files/text.js';
import { distinct } from '../../world/lists.js';
import { InputError } from '../../world/problems.js';
import { oneOf, refuseOptions, sentences, timeAxis, type Chart, type ChartOptions, type Point } from './chart.js';
import { baselineOf, chosen, doubtsOf, fixedIn, nameOf, settingOf } from './sweep-rows.js';

/** Metrics over time, with a line for each arm. */
export function overTime(sweep: Sweep, options: ChartOptions): Chart {
  refuseOptions(options, ['outcome', 'x', 'part', 'sobol'], 'a metric over time');
  const { layout } = sweep;
  const band = oneOf('band', options.band ?? 'interval', ['interval', 'runs', 'none']);
  const baseline = baselineOf(sweep, options);
  const known = sweep.metrics();
  const asked = [options.metric!].flat();
  const names = asked.flatMap((name) => {
    const groups = known.filter((each) => each !== name && partsOf(each).metric === name);
    if (groups.length > 0 && (options.groups || !known.includes(name))) return groups;
    oneOf('metric', name, known);
    if (options.groups) throw new InputError(`"${name}" is not split into groups. Give it \`by\` in the scenario.`);
    return name;
  });
  const all = names.flatMap((name) => sweep.bands(name, { difference: options.difference, baseline }));
  const bands = chosen(
    sweep,
    all.map((each) => ({ ...each, group: partsOf(each.metric).group })),
    options,
  );
  const { step } = layout.calendar;
  const { axis, at } = timeAxis(
    layout.calendar,
    step * Math.max(0, ...bands.map(({ points }) => points.at(-1)?.time ?? 0)),
  );
  const fixed = ['group', ...fixedIn(layout, bands)];
  const isCrossed = layout.arms.length > 1 && fixed.length <= layout.factors.length;
  const isAlone = distinct(bands.map((each) => nameOf(layout, each, ['group']))).length === 1;
  const points = bands.flatMap((each) => {
    const what = names.length === 1 ? undefined : asked.length === 1 ? each.group! : each.metric;
    const point = isCrossed ? nameOf(layout, each, ['arm', ...fixed]) : undefined;
    const panel = [what, point].filter(Boolean).join(', ') || undefined;
    const about =
      isAlone && what ? { series: what } : { panel, series: isCrossed ? each.arm : nameOf(layout, each, fixed) };
    return each.points.map(({ time, estimate, low, high, p10, p90, seeds }): Point => {
      const bounds = { interval: { low, high }, runs: { low: p10, high: p90 }, none: {} }[band];
      return { role: 'estimate', ...about, x: at(time * step), y: estimate, ...bounds, seeds };
    });
  });
  const what = asked.join(', ');
  const label = baseline === undefined ? what : `${what}: change from ${baseline}`;
  const intervals = bands.flatMap((each) => each.points);
  const caption = sentences(
    `${label} in ${settingOf(layout, bands)}. Each line is the mean over ${countOf(sweep.seeds.length, 'seed')}${baseline ? ', paired' : ''}.`,
    band === 'runs' && 'Bands hold the middle 80% of runs.',
    band === 'interval' && sweep.seeds.length > 1 && 'Bands are 95% intervals of the mean, for each time by itself.',
    layout.sample && 'Each seed is averaged over the rows of the sample.',
    !!layout.branch && 'The arms share their past up to the upright line.',
  );
  return {
    ...{ form: 'lines', title: `${label} over time`, caption, points, x: axis },
    ...{ y: { name: asked.length > 1 ? 'value' : what, label }, zero: options.difference, free: asked.length > 1 },
    // Runs start alike, so every band is constant or skewed somewhere.
    doubts: doubtsOf(intervals, ['failed', 'missing', 'one-seed']),
    order: layout.arms.map(({ name }) => name),
    events: layout.branch ? [{ x: at(layout.branch * step), name: 'the arms part' }] : [],
  };
}
