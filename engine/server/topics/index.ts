import { z } from 'zod';

import type { RunRecord } from '../../analysis/record.js';
import type { Answer, Query, RunTopics } from '../protocol.js';
import { checked, whole } from '../requests.js';
import { agentOf, lifeOf } from './agent.js';
import { ballotsOf, constitutionOf } from './boards/ballots.js';
import { coursesOf } from './boards/courses.js';
import { bookOf } from './boards/market.js';
import { feedOf, postsOf, threadOf } from './boards/posts.js';
import { tasksOf } from './boards/tasks.js';
import { transcriptOf } from './boards/transcript.js';
import { claimsOf, treeOf } from './claims.js';
import { detailOf } from './detail.js';
import { distributionOf } from './distribution.js';
import { frameOf, namesOf, tiesOf } from './frames.js';
import { causesOf, eventTypesOf, logOf } from './log.js';
import { mapOf } from './map.js';
import { csvOf } from './metrics.js';
import { decidingOf } from './mix.js';
import { quietOf } from './quiet.js';
import { rangeOf } from './range.js';
import { rowsOf } from './rows.js';
import { speechOf } from './speech.js';
import { spendingOf } from './spend.js';
import { latestTurnsOf } from './turns.js';

type Topic = keyof RunTopics;

type Answerer<Name extends Topic> = (
  record: RunRecord,
  query: Query<Name>,
  id: string,
) => Answer<Name> | Promise<Answer<Name>>;

const name = z.string();
const [tick, agent, anyId, anyText] = [whole, whole, whole.optional(), name.optional()];
const board = z.object({ mechanic: name, tick, offset: anyId });

/** Each topic's query, as it is read from a URL, and the function that answers it. */
const TOPICS: { [Name in Topic]: [z.ZodType<Query<Name>>, Answerer<Name>] } = {
  detail: [z.object({}), (record, _, id) => detailOf(id, record)],
  frame: [z.object({ tick, drawing: name, field: name.optional() }), frameOf],
  ties: [z.object({ tick, network: name }), tiesOf],
  map: [z.object({ tick, mechanic: name }), mapOf],
  names: [z.object({ tick }), namesOf],
  speech: [z.object({ tick }), speechOf],
  range: [z.object({ field: name }), rangeOf],
  distribution: [z.object({ field: name, knee: z.coerce.number().positive().optional() }), distributionOf],
  quiet: [z.object({ field: name.optional() }), quietOf],
  csv: [z.object({ metric: name }), csvOf],
  agent: [z.object({ tick, agent }), agentOf],
  life: [z.object({ agent }), lifeOf],
  turns: [z.object({ tick, agent }), latestTurnsOf],
  log: [
    z.object({ tick, from: anyId, text: anyText, type: anyText, agent: anyId, thread: anyId }),
    (record, query) => logOf(record, query),
  ],
  types: [z.object({}), ({ reader }) => eventTypesOf(reader)],
  causes: [z.object({ event: whole }), causesOf],
  claims: [z.object({}), claimsOf],
  tree: [z.object({ claim: name }), treeOf],
  rows: [
    z.object({
      tick,
      table: name,
      offset: anyId,
      agent: anyId,
      text: anyText,
      sort: anyText,
      order: z.enum(['up', 'down']).optional(),
    }),
    rowsOf,
  ],
  mix: [z.object({ ticks: whole }), decidingOf],
  spending: [z.object({}), spendingOf],
  feed: [board.extend({ agent }), feedOf],
  posts: [board.extend({ by: anyText }), postsOf],
  thread: [board.extend({ post: whole }), threadOf],
  courses: [z.object({ mechanic: name, of: z.enum(['market', 'ballots']) }), coursesOf],
  book: [board.extend({ agent: anyId }), bookOf],
  transcript: [board.extend({ agent: anyId, group: z.coerce.number().int().optional() }), transcriptOf],
  ballots: [board, ballotsOf],
  tasks: [board.extend({ status: anyText }), tasksOf],
  constitution: [board, constitutionOf],
};

export const isTopic = (name: string): name is Topic => Object.hasOwn(TOPICS, name);

export async function answer<Name extends Topic>(
  record: RunRecord,
  id: string,
  topic: Name,
  query: unknown,
): Promise<Answer<Name>> {
  const [schema, answerer] = TOPICS[topic];
  return answerer(record, checked(schema, query), id);
}
