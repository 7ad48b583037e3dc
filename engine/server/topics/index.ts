import { z } from 'zod';

import type { RunRecord } from '../../analysis/record.js';
import { InputError } from '../../world/problems.js';
import type { Answer, Query, Topic } from '../protocol.js';
import { detailOf } from './detail.js';
import { distributionOf } from './distribution.js';
import { frameOf, namesOf, tiesOf } from './frames.js';
import { mapOf } from './map.js';
import { csvOf } from './metrics.js';
import { quietOf } from './quiet.js';
import { speechOf } from './speech.js';

type Answerer<Name extends Topic> = (
  record: RunRecord,
  query: Query<Name>,
  id: string,
) => Answer<Name> | Promise<Answer<Name>>;

const tick = z.coerce.number().int().nonnegative();
const name = z.string();

/** Each topic's query, as it is read from a URL, and the function that answers it. */
const TOPICS: { [Name in Topic]: [z.ZodType<Query<Name>>, Answerer<Name>] } = {
  detail: [z.object({}), (record, _, id) => detailOf(id, record)],
  frame: [z.object({ tick, drawing: name, field: name.optional() }), frameOf],
  ties: [z.object({ tick, network: name }), tiesOf],
  map: [z.object({ tick, mechanic: name }), mapOf],
  names: [z.object({ tick }), namesOf],
  speech: [z.object({ tick }), speechOf],
  distribution: [z.object({ field: name }), distributionOf],
  quiet: [z.object({ field: name.optional() }), quietOf],
  csv: [z.object({ metric: name }), csvOf],
};

export const isTopic = (name: string): name is Topic => Object.hasOwn(TOPICS, name);

export async function answer<Name extends Topic>(
  record: RunRecord,
  id: string,
  topic: Name,
  query: unknown,
): Promise<Answer<Name>> {
  const [schema, answerer] = TOPICS[topic];
  const parsed = schema.safeParse(query);
  if (!parsed.success) throw new InputError(z.prettifyError(parsed.error));
  return answerer(record, parsed.data, id);
}
