import { parseExpression } from '../expressions/parse.js';
import { ExpressionError } from '../expressions/vocabulary.js';
import { compile } from '../scenario/compile.js';
import type { Plan } from '../scenario/plan.js';
import type { Placed } from '../scenario/report.js';
import * as schema from '../scenario/schema.js';
import { isMapping, readYaml, type Mapping } from '../scenario/source.js';
import { InputError } from '../world/problems.js';

const FORMS: readonly string[] = [...schema.STATISTICS, 'value', 'of', 'ties'];

/** A run's plan with more metrics: their `names` in it, and the name that a reading of one is `shown` by. */
export function planAsked(run: Plan, expressions: readonly string[], by?: string) {
  let plan = run;
  const names = new Map<string, string>();
  for (const expression of expressions) {
    const [, label, rest] = /^\s*([\p{ID_Start}_]\p{ID_Continue}*)\s*:(.*)$/su.exec(expression) ?? [];
    const named = label !== undefined && !FORMS.includes(label);
    const text = (named ? rest : expression).trim();
    const shown = named ? label : text;
    if ([...names.values()].includes(shown)) throw refusal(`"${shown}" is asked for twice.`);
    // A metric's draws depend on its name, so one that is given is used.
    let name = named ? label : 'asked';
    while (plan.metrics.some((metric) => metric.name === name)) name += '_';
    const base = plan;
    const adding = (entry: Mapping): Plan => withMetric(base, name, by === undefined ? entry : { ...entry, by });
    const entry = label !== undefined && !named ? { [label]: rest.trim() } : entryOf(text, run);
    plan = entry ? adding(entry) : planBare(text, name, base, adding, by);
    names.set(name, shown);
  }
  return { plan, names, shown: (metric: string) => metric.replace(/^[^.]+/, (name) => names.get(name)!) };
}

const refusal = (message: string): InputError => new InputError({ where: '--metric', message });

function withMetric({ study }: Plan, name: string, entry: Mapping): Plan {
  const document = { ...study.document, metrics: { ...(study.document.metrics as Mapping), [name]: entry } };
  return compile({ ...study, document }, (path) => (path[2] === 'by' ? '--by' : '--metric'));
}

/** The entry of `metrics` that a text spells out: a mapping, one of the run's own metrics, or a statistic's call. */
function entryOf(text: string, { study, metrics }: Plan): Mapping | undefined {
  if (text === '') throw refusal('give an expression, such as "mean(age)".');
  if (text.startsWith('{')) return readYaml(Buffer.from(text), '--metric').value as Mapping;
  if (metrics.some(({ name }) => name === text)) {
    const declared = (study.document.metrics as Mapping | undefined)?.[text] ?? { of: text };
    return isMapping(declared) ? declared : { value: declared };
  }
  try {
    const node = parseExpression(text);
    if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier') return undefined;
    const { name } = node.callee;
    if (name === 'count' && node.arguments.length === 0) return { count: 'true' };
    if (!FORMS.includes(name) || node.arguments.length !== 1) return undefined;
    return { [name]: text.slice(node.arguments[0].start, node.arguments[0].end) };
  } catch (error) {
    throw error instanceof ExpressionError ? refusal(error.message) : error;
  }
}

/** An expression about the whole world is its own value. One about an agent gives a mean, a share, or a count of each label. */
function planBare(text: string, name: string, base: Plan, adding: (entry: Mapping) => Plan, by?: string): Plan {
  const whole = attempt(() => withMetric(base, name, { value: text }));
  // A draw is an agent's own, though the world could make one too.
  if (!(whole instanceof InputError || valueOf(whole).personal)) {
    if (by === undefined) return whole;
    throw refusal(`"${text}" is about the whole world, so it has no groups. Split each part of it, or leave --by out.`);
  }
  // Entropy takes an expression of any type, and so tells which this is.
  const probe = attempt(() => adding({ entropy: text }));
  if (probe instanceof InputError) {
    const unknown = /unknown field "(.*?)"/.exec(probe.message)?.[1];
    throw whole instanceof InputError && base.metrics.some((metric) => metric.name === unknown) ? whole : probe;
  }
  const { type, sources } = valueOf(probe);
  // A mechanic's function passes for a flag, and may give any number. The mean of a flag is its share.
  const isShare = type === 'flag' && !sources.some((source) => source.startsWith('mechanic '));
  return adding({ [type === 'text' ? 'histogram' : isShare ? 'share' : 'mean']: text });
}

/** The expression of the metric that was added last. */
const valueOf = ({ metrics }: Plan): Placed => (metrics.at(-1)!.measure as { value: Placed }).value;

function attempt(plan: () => Plan): Plan | InputError {
  try {
    return plan();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
