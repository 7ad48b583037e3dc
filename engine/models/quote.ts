import { sum } from '../world/lists.js';
import { limitsOf } from './budget.js';
import { Lineup } from './lineup.js';
import type { Limits, ModelOptions, Price } from './options.js';
import { DEFAULT, modelFor, type Need } from './roles.js';

/** What can be known of a model with no call and no key. */
export interface Quote {
  /** Missing if the user has named none. */
  model?: string;
  price?: Price;
  /** The budget that a run would have. */
  limits: Limits;
  /** Over all of the model's endpoints. Infinity is no limit. */
  pace: { concurrency: number; requestsPerMinute: number; tokensPerMinute: number };
}

export function quote(options: ModelOptions, need: Need = { type: 'chat', role: DEFAULT }): Quote {
  const lineup = new Lineup(options);
  const model = modelFor(lineup.roles, need);
  const paces = lineup.pacesOf(model);
  const total = (name: keyof Quote['pace']) => sum(paces.map((pace) => pace[name] ?? Infinity));
  return {
    model,
    price: lineup.priceOf(model),
    limits: limitsOf(lineup.limits),
    pace: {
      concurrency: total('concurrency'),
      requestsPerMinute: total('requestsPerMinute'),
      tokensPerMinute: total('tokensPerMinute'),
    },
  };
}
