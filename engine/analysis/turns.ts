import type { ChatReply, ChatRequest, Message } from '../authoring/model.js';
import type { Sight, WitnessedTurn } from '../master/witness.js';
import { InputError, messageOf } from '../world/problems.js';
import { Causes, type TracedEvent } from './causes.js';
import type { RunRecord } from './record.js';

export type { Sight };

/** One question that an agent's mind put, with its answer. */
export interface TurnCall {
  /** Null where a program or a person answered. */
  model: string | null;
  /** A question that is no chat is one message, of JSON. */
  messages: readonly Message[];
  reply: string;
  /** How the reply ended, if not as usual. */
  ending: 'cut-off' | 'refusal' | 'overflow' | null;
  inputTokens: number | null;
  outputTokens: number | null;
  seconds: number | null;
}

/** One turn of one agent. */
export interface AgentTurn {
  /** The name of its mind in the scenario, or `rule`. Null where the turn could not be replayed and asked nothing. */
  mind: string | null;
  saw: Sight[];
  /** Its actions, and what else was noted of it until its next turn. */
  events: TracedEvent[];
  /** What its mind gave as the `reason` of an action of its own. A rule gives none. */
  reason: string | null;
  calls: TurnCall[];
}

export interface AgentTurns {
  agent: number;
  tick: number;
  turns: AgentTurn[];
  /** Why what it saw could not be rebuilt. All that the file has of the tick is then listed as one turn. */
  unseen: string | null;
}

type CallRow = Pick<TurnCall, 'model' | 'inputTokens' | 'outputTokens' | 'seconds'> &
  Record<'key' | 'mind' | 'question' | 'answer', string>;

function callOf({ model, inputTokens, outputTokens, seconds, question, answer }: CallRow): TurnCall {
  const receipt = { model, inputTokens, outputTokens, seconds };
  const [request, reply] = [JSON.parse(question) as ChatRequest | null, JSON.parse(answer) as ChatReply | null];
  if (request?.type !== 'chat' || !reply?.type)
    return { ...receipt, messages: [{ role: 'user', content: question }], reply: answer, ending: null };
  const ending = reply.type === 'text' ? null : reply.type;
  return { ...receipt, messages: request.messages, reply: 'text' in reply ? reply.text : '', ending };
}

/** The turns that an agent took in a tick. What it saw is never recorded, so the tick is replayed with a witness. */
export async function turnsOf(record: RunRecord, agent: number, tick: number): Promise<AgentTurns> {
  const { database, lastTick } = record.reader;
  if (!Number.isInteger(tick) || tick < 0 || tick >= lastTick)
    throw new InputError(`a turn of tick t leads to tick t + 1, so give a tick before ${lastTick}, the last.`);
  const calls = database
    .prepare(
      `SELECT key, mind, question, answer, model, input_tokens AS inputTokens, output_tokens AS outputTokens, seconds
       FROM calls WHERE tick = ? AND agent = ? AND question ->> 'type' IS NOT 'embedding' ORDER BY rowid`,
    )
    .all(tick, agent) as CallRow[];

  let witnessed: (Omit<WitnessedTurn, 'mind'> & Pick<AgentTurn, 'mind'>)[];
  let [events, unseen] = [undefined as Awaited<ReturnType<RunRecord['eventsTo']>> | undefined, null as string | null];
  try {
    ({ turns: witnessed, events } = await record.witness(agent, tick + 1));
  } catch (error) {
    unseen = messageOf(error);
    witnessed = [{ from: 0, mind: calls.at(0)?.mind ?? null, saw: [], keys: calls.map(({ key }) => key) }];
  }
  events ??= await record.eventsTo(tick + 1, (_id, _type, who) => who === agent);
  const traced = await new Causes(record).traced([...events]);

  const turns = witnessed.map(({ from, mind, saw, keys }, index): AgentTurn => {
    const own = traced.filter(({ id }) => id >= from && id < (witnessed.at(index + 1)?.from ?? Infinity));
    const reasons = own
      .filter(({ type, rejected }) => type.startsWith(`${mind}.`) && rejected === null)
      .map(({ detail }) => (detail as { reason?: unknown } | null)?.reason);
    const reason = reasons.find((each) => typeof each === 'string' && each !== '') as string | undefined;
    return {
      mind,
      saw,
      events: own,
      reason: reason ?? null,
      calls: calls.filter(({ key }) => keys.includes(key)).map(callOf),
    };
  });
  return { agent, tick, unseen, turns: turns.filter(({ mind, events }) => mind !== null || events.length > 0) };
}
