import { metricNames, seriesIn } from '../../analysis/series.js';
import type { RunReader } from '../../record/reader.js';
import { distinct } from '../../world/lists.js';
import { InputError } from '../../world/problems.js';
import {
  arranged,
  kept,
  oneOf,
  refuseOptions,
  sentences,
  timeAxis,
  type Chart,
  type ChartOptions,
  type Point,
} from './chart.js';

const MOST_EVENTS = 12;
const MOST_HEAT_COLUMNS = 120;

/** Those that the scenario names come before those that its mechanics bring. */
export function metricsOf(reader: RunReader): string[] {
  const all = metricNames(reader);
  const own = Object.keys(reader.header.study.document.metrics ?? {});
  return distinct([...own.filter((name) => all.includes(name)), ...all]);
}

export const axisOfRun = (reader: RunReader): ReturnType<typeof timeAxis> =>
  timeAxis(reader.header.calendar, reader.tick(reader.lastTick).time);

/** The first, last, lowest and highest point of each of `spans` stretches, so that no peak or gap is lost. */
function thinned(points: Point[], spans: number): Point[] {
  if (points.length <= 4 * spans) return points;
  const size = Math.ceil(points.length / spans);
  return Array.from({ length: Math.ceil(points.length / size) }, (_, at) => {
    const span = points.slice(at * size, (at + 1) * size);
    const sorted = span.filter(({ y }) => y !== null).sort((a, b) => a.y! - b.y!);
    const chosen = [span[0], span.at(-1), sorted[0], sorted.at(-1), span.find(({ y }) => y === null)];
    return span.filter((point) => chosen.includes(point));
  }).flat();
}

/** A run's metrics over time. `spans` is about how many stretches of time the figure can tell apart. */
export function runChart(reader: RunReader, options: ChartOptions, spans = 1_000): Chart {
  refuseOptions(options, ['outcome', 'x', 'part', 'difference', 'baseline', 'sobol', 'band', 'groups'], 'a single run');
  const { database, header, lastTick } = reader;
  const known = metricsOf(reader);
  if (known.length === 0)
    throw new InputError(`${reader.file} has no metrics to draw. Add \`metrics\` to its scenario.`);
  const names = distinct([options.metric ?? known[0]].flat().map((name) => oneOf('metric', name, known)));
  const isHeat = names.some((name) => header.histograms.includes(name));
  if (isHeat && names.length > 1) throw new InputError('a histogram is drawn by itself. Give it as the only --metric.');
  const wanted = seriesIn(reader).filter(({ metric }) => names.includes(metric));
  const chosen = kept(wanted, options, ({ group }) => ({ group: group ?? 'all' }));
  const { axis, at } = axisOfRun(reader);
  const stride = isHeat ? Math.ceil((lastTick + 1) / MOST_HEAT_COLUMNS) : 1;
  const select = database.prepare(
    `SELECT time, value FROM ticks LEFT JOIN measurements ON measurements.tick = ticks.tick AND series = ?
     WHERE ticks.tick % ${stride} = 0 OR ticks.tick = ${lastTick} ORDER BY ticks.tick`,
  );
  const by = wanted.find((each) => each.by !== null)?.by;
  const isParted = wanted.some(({ part }) => part !== null);
  const points = chosen.flatMap(({ id, metric, group, part }) => {
    const whose = group ?? (wanted.some((each) => each.metric === metric && each.group !== null) ? 'all' : null);
    const parts = [names.length > 1 ? metric : null, whose, part].filter((each) => each !== null);
    const series = (isParted || by ? parts.pop() : parts.splice(0)[0]) ?? '';
    const about = { role: 'estimate' as const, panel: parts.join(', ') || undefined, series };
    const rows = select.raw().all(id) as [number, number | null][];
    return thinned(
      rows.map(([time, y]) => ({ ...about, x: at(time), y })),
      spans,
    );
  });
  const events = database
    .prepare(
      `SELECT time, detail ->> 'name' AS name FROM notes JOIN ticks USING (tick)
       WHERE type = 'intervention' AND tick > 0 GROUP BY tick, name ORDER BY tick LIMIT ${MOST_EVENTS + 1}`,
    )
    .all() as { time: number; name: string }[];
  const marked = events.length > MOST_EVENTS ? [] : events.map(({ time, name }) => ({ x: at(time), name }));
  const title = names.join(', ') + (by ? ` by ${by}` : '');
  const caption = sentences(
    `${title} in one run of ${header.study.name}, with seed ${header.seed}.`,
    isHeat && `Each row is a bin, and its shade is its value${stride > 1 ? `, at one tick in ${stride}` : ''}.`,
    !isHeat && lastTick >= 4 * spans && 'Ticks are thinned, and extremes kept.',
    marked.length > 0 && `Upright lines mark: ${distinct(marked.map(({ name }) => name)).join('; ')}.`,
  );
  const y = names.length > 1 ? { name: 'value', label: 'Value' } : { name: names[0], label: names[0] };
  return arranged(
    { form: isHeat ? 'heat' : 'lines', title, caption, x: axis, y, points, events: marked, free: names.length > 1 },
    options,
  );
}
