import { createHash } from 'node:crypto';

import type { Json } from '../authoring/contexts.js';
import type { Question, Situation } from '../authoring/mind.js';
import { rule } from '../minds/index.js';
import type { Plan } from '../scenario/plan.js';
import { limits } from '../world/limits.js';
import { suggest } from '../world/problems.js';
import { makeView, type View } from '../world/view.js';
import type { Intents } from './intents.js';
import { Disclosure } from './observation.js';
import type { Part } from './part.js';
import type { BatchState, Pipeline } from './pipeline.js';
import type { Stage } from './stage.js';

/** An answer as JSON, or `undefined` for a question that its mind passed over. */
export type Reply = string | undefined;

/** A turn that waits for an answer. */
export interface Suspended {
  row: number;
  /** Where its intents belong among those of its batch. */
  at: number;
  /** The index of its mind. */
  mind: number;
  question: Question;
  /** The answers to its earlier questions. */
  replies: Reply[];
}

/** Unwinds a turn. It is made once, because a stack trace for each waiting turn would be wasted. */
const SUSPENSION = new Error('This turn waits for an answer. Do not catch this.');

/** Runs the turns of agents whose mind is not their mechanics' rules. */
export class Thinker {
  /** The answers for the turn that is being run again. */
  replies: Reply[] = [];
  private asked = 0;
  private waiting: Question | undefined;
  private readonly minds: { index: number; part: Part; where?: (row: number) => number; context?: object }[];
  private readonly disclosures: Disclosure[] = [];
  private personas: View | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly stage: Stage,
    private readonly parts: readonly Part[],
    private readonly intents: Intents,
    private readonly batch: BatchState,
    private readonly pipeline: () => Pipeline,
  ) {
    this.minds = parts.flatMap((part, index) =>
      part.instance.role === 'mind' ? [{ index, part, where: part.instance.where?.bind(stage) }] : [],
    );
  }

  /** The first mind whose `where` holds, unless that is the rules. */
  mindOf(row: number): Thinker['minds'][number] | undefined {
    const mind = this.minds.find(({ where }) => !where || where(row) === 1);
    return mind?.part.instance.definition === rule ? undefined : mind;
  }

  think(row: number, firstIntent: number, seen: Readonly<Record<number, object | undefined>>): boolean {
    const mind = this.mindOf(row);
    if (!mind) return false;
    const situations = this.parts.flatMap((part, index) =>
      seen[index] && Object.keys(part.instance.definition.actions).length > 0
        ? [this.situation(part, index, seen[index])]
        : [],
    );
    if (situations.length === 0) return true;
    const { part, index } = mind;
    part.me.row = row;
    mind.context ??= part.reading({
      me: part.me,
      random: this.stage.world.random(`${part.instance.name} decide`, 'turn'),
      act: this.pipeline().acts[index],
      persona: () => this.personaOf(part.me.row),
      ask: (content: Json, options?: { group?: string }) => this.ask(part, content, options?.group),
    });
    this.asked = 0;
    try {
      part.instance.definition.decide!(Object.assign(mind.context, { situations }));
    } catch (error) {
      if (error !== SUSPENSION) throw error;
    }
    if (this.waiting) {
      this.intents.count = firstIntent;
      this.batch.suspended.push({
        row,
        at: firstIntent,
        mind: index,
        question: this.waiting,
        replies: [...this.replies],
      });
      this.waiting = undefined;
    }
    return true;
  }

  private ask({ instance, me }: Part, content: Json, group: string | undefined): Json | undefined {
    if (this.waiting) throw SUSPENSION;
    const number = this.asked++;
    if (number < this.replies.length)
      return this.replies[number] === undefined ? undefined : (JSON.parse(this.replies[number]) as Json);
    if (number === limits.questionsPerTurn)
      throw new Error(`A turn can ask at most ${limits.questionsPerTurn} questions.`);
    const { world } = this.stage;
    const { seed, clock, keys } = world;
    const { row } = me;
    const asker = group ?? [keys.values[2 * row], keys.values[2 * row + 1], world.turnOf(row), number];
    const text = JSON.stringify(content) as string | undefined;
    if (text === undefined) throw new Error('ask() needs a question: text, or anything else that JSON can hold.');
    const key = createHash('sha256')
      .update(JSON.stringify([seed, instance.name, clock.time, asker]))
      .update(text)
      .digest('base64url');
    const who = group === undefined ? { agent: me.id } : { group };
    this.waiting = { key, mind: instance.name, tick: clock.tick, ...who, content: JSON.parse(text) as Json };
    throw SUSPENSION;
  }

  private situation({ instance, me, settings }: Part, index: number, seen: object): Situation {
    const { sees, actions, describe } = instance.definition;
    const { acts, follows } = this.pipeline();
    const disclosure = (this.disclosures[index] ??= new Disclosure(instance.name));
    return {
      mechanic: instance.name,
      sees,
      seen: disclosure.of(seen, sees, '') as Situation['seen'],
      describe: () => describe?.(seen, { me, settings }) ?? '',
      actions: Object.entries(actions).map(([name, { description, takes = {}, available }]) => ({
        ...{ name, description, takes },
        available: available?.({ me, seen, settings }) ?? true,
      })),
      act(action, given) {
        if (!Object.hasOwn(actions, action))
          throw new Error(`There is no action "${action}". ${suggest(action, Object.keys(actions))}`);
        acts[index][action](given);
      },
      followRule: () => follows[index](seen),
    };
  }

  private personaOf(row: number): Record<string, unknown> {
    const { world } = this.stage;
    const fields = this.plan.fields.filter(({ owner }) => owner === 'persona');
    const properties = () =>
      fields.map(({ column, field }) => ({ name: column, field, column: world.agents.column(column), readOnly: true }));
    const agent = (this.personas ??= makeView(world, world.agents, properties(), this.plan.fields)).at(row);
    return Object.fromEntries(fields.map(({ name, column }) => [name, agent[column]]));
  }
}
