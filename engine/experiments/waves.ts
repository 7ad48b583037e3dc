/** Survey waves as metrics, so that an answer can be an outcome. */
import type { TickReport } from '../conduct/options.js';
import { nameOf } from '../record/readings.js';
import type { WaveAnswer } from '../record/waves.js';
import type { SurveyPlan } from '../scenario/plan-questionnaire.js';
import { mean } from './statistics/moments.js';

/** A scale or a number gives its mean score, and a choice the share of each option. Free text gives nothing. */
const measuresOf = ({ name, items }: SurveyPlan) =>
  items.flatMap(({ name: item, type, options }) => {
    const metric = `${name}.${item}`;
    if (type !== 'choice') return type === 'text' ? [] : { metric, item, score: ({ value }: WaveAnswer) => value! };
    return options.map((option) => ({
      // A bracket would begin a group's name.
      metric: `${metric}.${option.replace(/[[\]]/g, '')}`,
      ...{ item, score: ({ answer }: WaveAnswer) => +(answer === option) },
    }));
  });

export const waveMetrics = (surveys: readonly SurveyPlan[]): string[] =>
  surveys.flatMap(measuresOf).map(({ metric }) => metric);

/** Of the answers that one survey got at one tick, for everybody and for each group. */
function readingsOf(survey: SurveyPlan, answers: readonly WaveAnswer[]): TickReport['metrics'] {
  const readings: TickReport['metrics'] = {};
  for (const { metric, item, score } of measuresOf(survey)) {
    const scores = new Map<string | null, number[]>();
    for (const answer of answers.filter((each) => each.item === item && each.answer !== null)) {
      const groups = survey.by.map(({ name }) => `${survey.by.length > 1 ? `${name}=` : ''}${answer.groups[name]}`);
      for (const group of [null, ...groups])
        (scores.get(group) ?? scores.set(group, []).get(group)!).push(score(answer));
    }
    for (const [group, values] of [...scores].sort(([a], [b]) => ((a ?? '') < (b ?? '') ? -1 : 1)))
      readings[nameOf({ metric, group, by: null, part: null })] = mean(values);
  }
  return readings;
}

/**
 * Adds the waves to a run's reports. Only a survey's last wave keeps its values, so that a run which ends before it
 * has no final value, and an earlier wave is never taken for it.
 */
export function withWaves(
  reports: readonly TickReport[],
  surveys: readonly SurveyPlan[],
  waves: ReadonlyMap<number, readonly WaveAnswer[]>,
): readonly TickReport[] {
  if (surveys.length === 0) return reports;
  const blank = Object.fromEntries(waveMetrics(surveys).map((name) => [name, null]));
  const kept: TickReport['metrics'] = {};
  return reports.map((report) => {
    const metrics = { ...report.metrics, ...blank, ...kept };
    for (const survey of surveys) {
      const answers = (waves.get(report.tick) ?? []).filter((answer) => answer.survey === survey.name);
      const latest = answers.at(-1)?.wave;
      if (latest === undefined) continue;
      const readings = readingsOf(
        survey,
        answers.filter(({ wave }) => wave === latest),
      );
      Object.assign(metrics, readings);
      if (latest === survey.waves.at(-1)!.name) Object.assign(kept, readings);
    }
    return { ...report, metrics };
  });
}
