import {
  category,
  defineMechanic,
  defineTailored,
  firstWhere,
  flag,
  formula,
  integer,
  list,
  number,
  percent,
  reject,
  z,
  type Group,
  type Row,
} from '../../authoring/index.js';
import { amount, checkGood, ledger } from '../ledger/index.js';

const MOST_TASKS = 40;

const bundle = z.record(z.string(), amount).default({});

const task = z.strictObject({
  inputs: bundle.describe('The money and goods that it uses up, when it is begun.'),
  outputs: bundle.describe('The goods that it makes, when it is done.'),
  wage: amount.default(0).describe('The taxed pay for it, in new money, when it is done.'),
  teaches: z.number().min(0).max(1e6).default(0).describe('The education that it adds.'),
  rank: z.number().min(0).max(1).default(0).describe('The share of agents that one must be better educated than.'),
  takes: z.int().min(1).max(1e6).default(1).describe('How many ticks it takes.'),
  where: formula().prefault(true).describe('The condition on which an agent can begin it, such as being at work.'),
  appeal: formula().prefault(1).describe('On rules: its weight when the agent draws among the tasks open to it.'),
});

const settings = z.strictObject({
  tasks: z
    .record(z.string().min(1), task)
    .refine(
      (tasks) => Object.keys(tasks).length > 0 && Object.keys(tasks).length <= MOST_TASKS,
      `give from 1 to ${MOST_TASKS} tasks.`,
    )
    .describe('The recipes, jobs and courses, by name.'),
});

const listed = (goods: Record<string, number>): string =>
  Object.entries(goods)
    .map(([good, units]) => `${units} ${good}`)
    .join(' and ');

function describeTask({ inputs, outputs, wage, teaches, rank, takes }: z.output<typeof task>): string {
  return [
    `takes ${takes} ${takes === 1 ? 'round' : 'rounds'}`,
    listed(inputs) && `uses ${listed(inputs)}`,
    listed(outputs) && `makes ${listed(outputs)}`,
    wage > 0 && `pays ${wage}`,
    teaches > 0 && `adds ${teaches} to your education`,
    rank > 0 && `needs more education than ${percent(rank)} of people have`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Gives each the share of all who have less education. */
function rankAll<Pupil extends Row & { schooling: number; standing: number }>(agents: Group<Pupil>): void {
  const levels = new Float64Array(agents.size).map((_, at) => agents.at(at).schooling).sort();
  agents.forEach((agent) => {
    const { schooling } = agent;
    agent.standing = firstWhere(levels.length, (at) => levels[at] >= schooling) / levels.length;
  });
}

function tailor({ tasks }: z.output<typeof settings>) {
  const names = Object.keys(tasks);
  const name = category(names);
  const ranked = Object.values(tasks).some(({ rank }) => rank > 0);
  return defineMechanic({
    name: 'production',
    settings,
    uses: { ledger },
    fields: {
      task: category(names, { optional: true, description: 'What it is busy with.' }),
      due: integer({ internal: true, description: 'The tick at whose end that is done.' }),
      schooling: number({ min: 0, description: 'Its education.' }),
      standing: number({
        min: 0,
        max: 1,
        description: 'The share of agents with less education, where a task has a `rank`.',
      }),
    },
    check(usage) {
      for (const name of names)
        for (const key of ['inputs', 'outputs'] as const)
          for (const asset in tasks[name][key]) checkGood(usage, asset, 'tasks', name, key, asset);
    },
    setup({ agents }) {
      if (ranked) rankAll(agents);
    },
    sees: {
      schooling: number(),
      standing: number(),
      tasks: list({ name, open: flag(), appeal: number() }, MOST_TASKS),
    },
    observe({ me, ledger, settings }) {
      if (me.task !== undefined) return undefined;
      const seen = names.map((name) => {
        const { inputs, rank, where, appeal } = settings.tasks[name];
        let open = me.standing >= rank && !!where.of(me);
        for (const asset in inputs) open &&= ledger.balance(me, asset) >= inputs[asset];
        return { name, open, appeal: open ? Math.max(0, appeal.of(me) ?? 0) : 0 };
      });
      return { schooling: me.schooling, standing: me.standing, tasks: seen };
    },
    describe: (seen) =>
      [
        ...(ranked
          ? [`Your education is ${+seen.schooling.toFixed(1)}, more than ${percent(seen.standing)} of people have.`]
          : []),
        'You are free to begin a task:',
        ...seen.tasks.map(
          ({ name, open }) => `- ${name}: ${describeTask(tasks[name])}.${open ? '' : ' You cannot do it now.'}`,
        ),
      ].join('\n'),
    abstain: 'Begin nothing.',
    actions: {
      begin: {
        description: 'Begin a task.',
        takes: { task: name },
        available: ({ seen }) => seen.tasks.some(({ open }) => open),
        resolve({ me, ledger, settings, clock }, { task }) {
          const { inputs, rank, where, takes } = settings.tasks[task];
          if (me.task !== undefined) return reject(`you are busy with ${me.task}`);
          if (me.standing < rank) return reject(`${task} needs more education than ${percent(rank)} of people have`);
          if (!where.of(me)) return reject(`${task} is not open to you here and now`);
          const moves = Object.keys(inputs).map((asset) => ({ asset, amount: inputs[asset], from: me }));
          const refused = ledger.exchange(moves, task);
          if (refused) return refused;
          me.task = task;
          me.due = clock.tick + takes - 1;
          return undefined;
        },
      },
    },
    rule({ seen, random, act }) {
      let left = random.next() * seen.tasks.reduce((sum, { appeal }) => sum + appeal, 0);
      const chosen = seen.tasks.find(({ appeal }) => (left -= appeal) < 0);
      if (chosen) act.begin({ task: chosen.name });
    },
    advance({ agents, ledger, clock }) {
      agents.forEach((agent) => {
        const { task } = agent;
        if (task === undefined || agent.due > clock.tick) return;
        const { outputs, wage, teaches } = tasks[task];
        for (const asset in outputs) ledger.issue(agent, outputs[asset], asset, task);
        if (wage > 0) ledger.pay(undefined, agent, wage, task);
        agent.schooling += teaches;
        agent.task = undefined;
      });
      if (ranked) rankAll(agents);
    },
    display: { colour: 'task' },
  });
}

export const production = defineTailored({
  name: 'production',
  description: 'Recipes, jobs and study: tasks that take time, use up some things and yield others.',
  settings,
  fixed: ['tasks'],
  tailor,
});
