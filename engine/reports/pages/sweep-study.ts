/** What a sweep ran: its design and its methods. */
import type { Sweep } from '../../experiments/reader.js';
import { storedScenario } from '../../experiments/setups.js';
import { countOf } from '../../files/text.js';
import type { Instance, Plan } from '../../scenario/plan.js';
import { distinct, grouped } from '../../world/lists.js';
import { counted, figure } from '../../world/problems.js';
import { levelsOf } from '../figures/sweep-rows.js';
import type { Content } from '../markup.js';
import { aside, code, facts, table, type Section } from './blocks.js';
import { methodsSection } from './methods-section.js';
import { methodsOf } from './methods.js';
import { modelsIn } from './models.js';
import { firstsOf, standingOfSweep } from './sweep-results.js';
import { written } from './written.js';

const MOST_LISTED = 12;

const planOf = async ({ database, layout }: Sweep, condition: number): Promise<Plan> =>
  (await storedScenario(database, layout.conditions[condition].recipe)).plan;

const seedsOf = ({ layout: { seeds } }: Sweep): string =>
  seeds.length > 2 && seeds.every((seed, at) => seed === String(+seeds[0] + at))
    ? `${seeds[0]} to ${seeds.at(-1)}`
    : seeds.join(', ');

/** How the conditions differ, from each other and from the scenario that the methods describe. */
function designOf(sweep: Sweep, varied: string[]): Content {
  const { arms, conditions, sample, baseline, branch, outcomes } = sweep.layout;
  const levels = varied.map((name) => {
    const values = distinct(conditions.map((condition) => condition.values[name]));
    const numbers = values.filter((value) => typeof value === 'number').sort((a, b) => a - b);
    const isRange = values.length > MOST_LISTED && numbers.length === values.length;
    return [
      code(name),
      isRange
        ? `${counted(values.length)} values, from ${figure(numbers[0])} to ${figure(numbers.at(-1))}`
        : written(values.map((value) => value ?? 'as in the scenario')),
    ];
  });
  const first = sweep.setup(0).study.document;
  const changed = (condition: number) => {
    const { document } = sweep.setup(condition).study;
    const keys = distinct([first, document].flatMap(Object.keys)).filter(
      (key) => !['name', 'description', 'validation'].includes(key),
    );
    return keys
      .filter((key) => JSON.stringify(document[key]) !== JSON.stringify(first[key]))
      .map((key) => [conditions[condition].arm, code(key), written(document[key]) ?? 'none']);
  };
  const shared = levelsOf(sweep.layout);
  const armRows = [...grouped(conditions, ({ arm }) => arm)].map(([name, own]) => {
    const [{ recipe, models }] = own;
    const set = shared.get(name)!;
    const ticks =
      own.every((each) => each.recipe.ticks === recipe.ticks) && recipe.ticks !== undefined && counted(recipe.ticks);
    const events = recipe.changes?.events;
    return [
      name,
      Object.keys(set).length > 0 && written(set),
      ticks,
      !!events?.length && written(events),
      !varied.includes('model') && modelsIn([{ since: 0, roles: models ?? {} }]),
    ];
  });
  return [
    facts({
      Seeds: `${seedsOf(sweep)}, shared by all conditions`,
      Baseline: arms.length > 1 && (baseline ?? 'None'),
      Branch:
        branch !== undefined && `The arms share one run up to step ${branch}, and what they set applies from then on.`,
      Sample: sample && `${sample.type}: ${countOf(sample.rows, 'row')} of ${sample.factors.join(', ')}`,
    }),
    table(['Varied', 'Values'], levels),
    arms.length > 1 && table(['Arm', 'Sets', '#Ticks', 'Adds events', 'Models'], armRows),
    table(['Arm', 'Section that differs from the first', 'As written'], firstsOf(sweep).slice(1).flatMap(changed)),
    table(
      ['Outcome', 'Definition'],
      outcomes.map(({ name, ...definition }) => [code(name), written(definition)]),
    ),
  ];
}

/** The mechanics, stages and minds that the first condition lacks. */
async function otherParts(sweep: Sweep, first: Plan): Promise<Instance[]> {
  const keyOf = ({ role, name, definition }: Instance) =>
    role === 'mechanic' ? `${name} ${definition.name}` : definition.name;
  const parts = new Map(first.instances.map((instance) => [keyOf(instance), instance]));
  for (const condition of firstsOf(sweep).slice(1))
    for (const instance of (await planOf(sweep, condition)).instances)
      if (!parts.has(keyOf(instance))) parts.set(keyOf(instance), instance);
  return [...parts.values()].filter((instance) => !first.instances.includes(instance));
}

/** The sections that say what a sweep ran. */
export async function studyOf(sweep: Sweep): Promise<Section[]> {
  const { layout } = sweep;
  const { conditions, versions } = layout;
  const [{ values, recipe, arm }] = conditions;
  const standing = standingOfSweep(sweep);
  const varied = distinct(conditions.flatMap((each) => Object.keys(each.values))).filter((name) =>
    conditions.some((each) => each.values[name] !== values[name]),
  );
  const files = firstsOf(sweep).flatMap((condition) => Object.entries(sweep.setup(condition).files));
  const inputs = [...new Map(files)].map(([file, sha256]) => ({ file, sha256 }));
  let others: Instance[] = [];
  const methods = await methodsSection(
    { study: sweep.setup(0).study, versions },
    { inputs },
    async () => {
      const plan = await planOf(sweep, 0);
      others = await otherParts(sweep, plan);
      return plan;
    },
    (plan) => [
      aside(
        conditions.length > 1 && [
          `The values here are those of the first condition, "${arm}"`,
          Object.keys(values).length > 0 && [' with ', written(values)],
          '. The others differ from it as Design says.',
        ],
      ),
      methodsOf(plan, {
        standing,
        inputs,
        varied,
        others,
        seeds: seedsOf(sweep),
        models: modelsIn([{ since: 0, roles: layout.roles }]),
        end: recipe.ticks === undefined ? plan.end : { ticks: recipe.ticks },
      }),
    ],
  );
  return [{ title: 'Design', content: designOf(sweep, varied) }, methods];
}
