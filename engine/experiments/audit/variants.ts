import { TEMPLATES, type Templates } from '../../authoring/prompts/templates.js';
import { asksModels } from '../../scenario/plan-briefing.js';
import type { NetworkPlan, Plan } from '../../scenario/plan.js';
import { isMapping, type Mapping } from '../../scenario/source.js';
import { WORDINGS } from './paraphrases.js';
import type { Auditing, Change, Rerun } from './schema.js';

/** The changes that a check tries, by name, or why it has none. */
type Variants = Record<string, Change> | string;

/** The schedules that give each agent about one turn in a tick, and so can stand in for one another. */
const SCHEDULES = ['simultaneous', 'shuffled', 'random-picks', 'round-robin'];
/** For a network that stands in for everyone meeting everyone. */
const USUAL_DEGREE = 10;
const NO_MODEL = 'No model decides.';

const own = (check: Rerun) => `Give your own, under variants.${check}.`;
const voicesOf = ({ instances }: Plan) =>
  instances
    .filter(({ role, definition }) => role === 'mind' && asksModels(definition))
    .map(({ settings }) => settings.values);

export const usesModel = (plan: Plan): boolean => voicesOf(plan).length > 0;

const sizeOf = ({ population }: Plan, kinds?: readonly string[]): number =>
  population.reduce((sum, { kind, count }) => sum + ((kinds?.includes(kind) ?? true) ? count : 0), 0);
const exposuresOf = ({ instances }: Plan) =>
  instances.flatMap(({ name, uses }) =>
    Object.values(uses).flatMap((use) => ('instance' in use ? [] : { user: name, use })),
  );
const isMixed = (plan: Plan): boolean => exposuresOf(plan).some(({ use }) => 'everyone' in use);

/** The networks as they are written, each with its plan unless everyone meets everyone in it. */
function networksOf({ study: { document }, networks }: Plan) {
  const written = {
    ...(document.network !== undefined && { network: document.network }),
    ...(document.networks as Mapping),
  };
  return Object.entries(written).map(([name, entry]) => ({
    ...{ name, entry: isMapping(entry) ? entry : {} },
    planned: networks.find((each) => each.name === name),
  }));
}

/** The sections that wire every network anew. Where everyone meets everyone for want of a network, they add one. */
function rewired(plan: Plan, wiring: (degree: string | number) => Mapping): Mapping {
  const degreeOf = (entry: Mapping, planned?: NetworkPlan): string | number => {
    if (!planned) return Math.min(USUAL_DEGREE, Math.floor(sizeOf(plan) / 2));
    // A param stays one, since the contrast may set it.
    const { degree } = (entry[planned.wiring.type] ?? {}) as Mapping;
    return typeof degree === 'string'
      ? degree
      : ((planned.directed ? 1 : 2) * planned.ties) / sizeOf(plan, planned.kinds);
  };
  const networks = networksOf(plan);
  if (networks.length === 0) return plan.grid || plan.plane ? {} : { network: wiring(degreeOf({})) };
  const entries = networks.map(({ name, entry, planned }) => {
    const kept = Object.entries(entry).filter(([key]) => ['kind', 'weight', 'measures', 'samples'].includes(key));
    return [name, { ...Object.fromEntries(kept), ...wiring(degreeOf(entry, planned)) }] as const;
  });
  const [first, rest] =
    plan.study.document.network === undefined ? [undefined, entries] : [entries[0][1], entries.slice(1)];
  return { ...(first && { network: first }), ...(rest.length > 0 && { networks: Object.fromEntries(rest) }) };
}

const half = (degree: string | number): string | number =>
  typeof degree === 'number' ? Math.max(1, Math.round(degree / 2)) : `max(1, round((${degree}) / 2))`;
const times = (factor: number, value: string | number): string | number =>
  typeof value === 'number' ? factor * value : `${factor} * (${value})`;
const named = (names: readonly string[], change: (name: string) => Change): Record<string, Change> =>
  Object.fromEntries(names.map((name) => [name, change(name)]));

const WIRINGS: Readonly<Record<string, (degree: string | number) => Mapping>> = {
  random: (degree) => ({ random: { degree } }),
  'small-world': (degree) => ({ 'small-world': { degree: times(2, half(degree)) } }),
  'scale-free': (degree) => ({ 'scale-free': { links: half(degree) } }),
};

function personas(check: Rerun, plan: Plan, sections: Mapping, hidden?: string): Variants {
  if (!usesModel(plan)) return `${NO_MODEL} To change the fields that rules read, use variants.${check}.`;
  if (plan.briefing.shown.every(({ field }) => field.column === hidden)) return 'The model is shown no persona.';
  return { [check.replace('-', ' ')]: { with: sections } };
}

/** What each check tries where the audit names nothing. */
export const USUAL_VARIANTS: Readonly<Record<Rerun, (plan: Plan, design: Auditing) => Variants>> = {
  schedules({ study }) {
    const stages = [study.document.schedule]
      .flat()
      .map((stage) => (isMapping(stage) ? Object.entries(stage)[0] : [stage, {}]) as [string, Mapping | null]);
    const isPlain = ([name, settings]: (typeof stages)[number]) =>
      SCHEDULES.includes(name) && (settings?.picks ?? settings?.turns) === undefined;
    if (!stages.some(isPlain))
      return `No other schedule gives agents as many turns as this one does. ${own('schedules')}`;
    return named(
      SCHEDULES.filter((name) => stages.filter(isPlain).some(([other]) => other !== name)),
      (name) => ({ schedule: stages.map((stage) => ({ [isPlain(stage) ? name : stage[0]]: stage[1] })) }),
    );
  },

  networks(plan) {
    const isUsed = exposuresOf(plan).some(
      ({ use }) => 'everyone' in use || plan.networks.some(({ name }) => name === use.name),
    );
    if (!isUsed) return 'No mechanic uses a network.';
    const others = Object.keys(WIRINGS).filter(
      (type) => isMixed(plan) || plan.networks.some(({ wiring }) => wiring.type !== type),
    );
    return named(others, (type) => ({ with: rewired(plan, WIRINGS[type]) }));
  },

  sizes({ params, study, population: groups }) {
    const scales = [0.5, 2];
    const isCount = ([section, ...rest]: readonly unknown[]) =>
      section === 'population' && (rest.at(-1) ?? 'count') === 'count';
    const param = params
      .filter(({ value, uses }) => Number.isInteger(value) && +value > 1 && uses.some(isCount))
      .sort((a, b) => +b.value - +a.value)[0];
    if (param) {
      const values = scales.map((scale) => Math.round(scale * +param.value));
      return Object.fromEntries(values.map((value) => [`${param.name}=${value}`, { set: { [param.name]: value } }]));
    }
    const written = [study.document.population].flat().map((group) => (isMapping(group) ? group : {}));
    if (written.some(({ from }) => from !== undefined)) return `No param sets the number of agents. ${own('sizes')}`;
    // A lone agent, such as a narrator, stays one.
    const resized = (scale: number) =>
      written.map((group, at) => ({
        ...group,
        count: groups[at].count > 1 ? Math.round(scale * groups[at].count) : groups[at].count,
      }));
    return Object.fromEntries(scales.map((scale) => [`×${scale}`, { with: { population: resized(scale) } }]));
  },

  interaction(plan) {
    if (exposuresOf(plan).length === 0)
      return `No mechanic uses a network, a grid or a plane, so there is none to cut. ${own('interaction')}`;
    const sections = {
      ...rewired(plan, (degree) => WIRINGS.random(times(0, degree))),
      ...(plan.grid && { grid: { radius: 0 } }),
      ...(plan.plane && { plane: { radius: 1e-9 * plan.plane.shape.radius } }),
    };
    return { 'no neighbours': { with: sections } };
  },

  rules: (plan) =>
    usesModel(plan) ? { rules: { mind: 'rule' } } : 'No model decides, so the claim is about rules already.',
  'blank-personas': (plan) => personas('blank-personas', plan, { persona: [], shufflePersonas: false }),
  'shuffled-personas': (plan) => personas('shuffled-personas', plan, { shufflePersonas: true }, 'persona.name'),

  wording(plan) {
    if (!usesModel(plan)) return NO_MODEL;
    const { templates } = plan.briefing.voice;
    const isUsual = ([name]: [string, string]) =>
      templates[name as keyof Templates] === TEMPLATES[name as keyof Templates];
    if (!Object.values(WORDINGS).flatMap(Object.entries).every(isUsual))
      return `The scenario has templates of its own. ${own('wording')}`;
    return named(Object.keys(WORDINGS), (name) => ({ with: { llm: { templates: WORDINGS[name] } } }));
  },

  order: (plan) =>
    usesModel(plan)
      ? named(
          ['declared', 'reversed'].filter((order) => order !== plan.briefing.voice.order),
          (order) => ({ with: { llm: { order } } }),
        )
      : NO_MODEL,

  models: (plan, { otherModels = [] }) =>
    !usesModel(plan)
      ? NO_MODEL
      : otherModels.length > 0
        ? named(otherModels, (model) => ({ model }))
        : 'No other model is named. Add --other-model NAME.',
};

/** Why a change of the audit's own making would not test what its check says, if it would not. */
export function missedBy(check: Rerun, before: Plan, after: Plan): string | undefined {
  const mixed = exposuresOf(after).find(({ use }) => 'everyone' in use);
  if (
    mixed &&
    (check === 'interaction' || (check === 'networks' && exposuresOf(after).every(({ use }) => 'everyone' in use)))
  )
    return `"${mixed.user}" is set to expose everyone to everyone. ${own(check)}`;
  if (check === 'interaction' && after.interventions.some(({ tie }) => tie))
    return `Events would make new ties. ${own(check)}`;
  if (check === 'sizes' && sizeOf(before) === sizeOf(after))
    return `The number of agents would stay the same. ${own(check)}`;
  if (['wording', 'order'].includes(check) && JSON.stringify(voicesOf(before)) === JSON.stringify(voicesOf(after)))
    return `The entries of \`minds\` set this for themselves. ${own(check)}`;
  if (check === 'models' && voicesOf(after).every(({ model }) => model !== 'default'))
    return 'No mind asks the default role, which is the one that another model takes.';
  return undefined;
}
