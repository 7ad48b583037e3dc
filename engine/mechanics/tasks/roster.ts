import type { Random } from '../../authoring/index.js';
import { presetOf } from './presets.js';
import type { Context, Member, Reader } from './state.js';

/** Whether the board may offer it something: it has no open offer, lease or request. */
export function isFree(agent: Readonly<Member>): boolean {
  const { booked } = agent;
  return !booked || (booked.stage !== 'offered' && !booked.owner?.is(agent));
}

/** Who is there in this tick. Each list is made when it is first read, since in many ticks nothing is handed out. */
export class Roster {
  private readonly lists: Partial<Record<Member['duty'], Member[]>> = {};

  constructor(private readonly context: Reader) {}

  get leads(): readonly Member[] {
    return this.onDuty('lead');
  }

  /** Leads work only where nobody else is left to. */
  get workers(): readonly Member[] {
    return this.onDuty('worker').length > 0 ? this.onDuty('worker') : this.leads;
  }

  get reviewers(): readonly Member[] {
    return this.context.settings.gate === 'person' ? this.onDuty('judge') : this.onDuty('worker').concat(this.leads);
  }

  private onDuty(duty: Member['duty']): readonly Member[] {
    return (this.lists[duty] ??= withDuty(this.context, duty));
  }
}

function withDuty({ agents }: Reader, duty: Member['duty']): Member[] {
  const found: Member[] = [];
  for (let at = 0; at < agents.size; at++) if (agents.at(at).duty === duty) found.push(agents.at(at));
  return found;
}

/** Fills the posts of leads who have been gone for long enough, or at once if `founding`. */
export function fillPosts(context: Context, founding = false): void {
  const { agents, globals, settings } = context;
  let leads = agents.countOf('duty', 'lead');
  if (presetOf(settings).by !== 'lead') {
    if (leads > 0) for (const lead of withDuty(context, 'lead')) lead.duty = 'worker';
    return;
  }
  if (founding) globals.posts = Math.max(1, leads);
  globals.vacancy = leads < globals.posts ? globals.vacancy + 1 : 0;
  if (!founding && globals.vacancy <= settings.succession) return;
  const workers = withDuty(context, 'worker');
  for (let at = 0; leads < globals.posts && workers.length - at > Math.min(1, leads); leads++)
    workers[at++].duty = 'lead';
  globals.vacancy = 0;
}

/** Free agents, to be drawn at random. */
export class Pool {
  private readonly free: Member[] = [];

  constructor(
    members: readonly Member[],
    private readonly random: Random,
  ) {
    for (let at = 0; at < members.length; at++) if (isFree(members[at])) this.free.push(members[at]);
  }

  get size(): number {
    return this.free.length;
  }

  /** Takes out one who passes the test, if any does. */
  take(test: (agent: Member) => boolean = () => true): Member | undefined {
    const { free, random } = this;
    for (let untried = free.length; untried > 0; untried--) {
      const at = random.below(untried);
      const agent = free[at];
      free[at] = free[untried - 1];
      free[untried - 1] = agent;
      if (!test(agent)) continue;
      free[untried - 1] = free[free.length - 1];
      free.pop();
      return agent;
    }
    return undefined;
  }
}
