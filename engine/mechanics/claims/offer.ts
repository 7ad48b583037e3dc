import type { Agent, Random, z } from '../../authoring/index.js';
import {
  findClaim,
  holdingOf,
  holdingsOf,
  isKnown,
  NONE,
  sourceAt,
  sourcesOf,
  type content,
  type Holder,
  type Holding,
  type Writer,
} from './state.js';

/**
 * This many claims get their holdings in the agents' order, which spares each pass over a large population its cache
 * misses. Later ones take rows as they are heard.
 */
const RESERVING = 3;

/** A claim. Other mechanics store its `id` in an `integer` field. */
export interface Claim {
  readonly id: number;
  readonly name: string;
  readonly text: string;
  /** For the researcher. Keep it out of observations. */
  readonly truth: boolean | undefined;
  readonly source: string;
  /** What a believer can do about it. */
  readonly action: string | undefined;
}

/** One saying of a claim. It is four numbers, so a post or a message can store it, to be heard later. */
export interface Telling {
  readonly claim: number;
  /** The teller's id. */
  readonly teller: number;
  /** The id of the `said` event. */
  readonly said: number;
  /** The teller's place in a cascade. */
  readonly level: number;
}

interface Carried {
  /** The event that carries it: a line of talk, the showing of a post. It is kept in the record as `during`. */
  during?: number;
}

/**
 * What other mechanics get from `uses: { claims }`. Claims go by id. The methods down to `sources` only read, and so
 * work in `observe` too.
 */
export class Claims {
  /** @internal */
  constructor(private readonly context: Writer) {}

  get(claim: number): Claim | undefined {
    const { claims } = this.context.tables;
    return claim >= 0 && claim < claims.size ? claims.at(claim) : undefined;
  }

  find(name: string): Claim | undefined {
    return findClaim(this.context, name);
  }

  /** Whether the agent has heard it, and has not forgotten it. */
  knows(agent: Agent, claim: number): boolean {
    return isKnown(this.holding(agent, claim));
  }

  believes(agent: Agent, claim: number): boolean {
    return this.holding(agent, claim)?.stance === 'believes';
  }

  /** All that the agent could pass on, the newest first. */
  known(agent: Agent): Claim[] {
    return this.claimsHeld(agent, isKnown);
  }

  /** Those of them that it believes. */
  believed(agent: Agent): Claim[] {
    return this.claimsHeld(agent, ({ stance }) => stance === 'believes');
  }

  /** The event by which the agent came to believe it, or else last heard it. Give it as the cause of what follows. */
  basis(agent: Agent, claim: number): number | undefined {
    const holding = this.holding(agent, claim);
    return isKnown(holding) ? holding.basis : undefined;
  }

  /** The distinct sources behind a belief. */
  sources(agent: Agent, claim: number): string[] {
    const holding = this.holding(agent, claim);
    return holding?.stance === 'believes' ? sourcesOf(this.context, holding) : [];
  }

  /** Makes a claim, at any time. If one has this name already, that one is returned as it is. */
  add(name: string, { text, truth, source = 'unknown', corrects, action }: z.output<typeof content>): Claim {
    const { context } = this;
    const known = this.find(name);
    if (known) return known;
    const denied = corrects === undefined ? undefined : findClaim(context, corrects);
    if (corrects !== undefined && !denied) throw new Error(`"${name}" corrects "${corrects}", which is no claim yet.`);
    if (denied) denied.contested = true;
    const { claims } = context.tables;
    const focus = context.settings.focus === undefined ? claims.size === 0 : context.settings.focus === name;
    context.note('made', { detail: { claim: name, text, truth, source, corrects } });
    const block = context.tables.holdings.size;
    const reserved = claims.size < RESERVING ? context.agents.size : 0;
    context.tables.holdings.addMany(reserved);
    return claims.add({ block, reserved, name, text, truth, source, action, focus, corrects: denied?.id ?? NONE });
  }

  /**
   * Starts a cascade: the agent has the claim straight from a source, by default the claim's own, and believes it unless
   * `believe` is false. The cause is by default the event that is being resolved.
   */
  seed(agent: Agent, claim: number, options: { source?: string; believe?: boolean; cause?: number } = {}): void {
    const { tables, note, own } = this.context;
    const row = tables.claims.at(claim);
    const { source = row.source, believe = true, cause } = options;
    row.manySources ||= (row.firstSource ??= source) !== source;
    const cascade = tables.cascades.add({ source }).id;
    const heard = note('heard', { agent, cause, detail: { claim: row.name, source } });
    this.receive(own(agent), claim, tables.levels.add({ cascade }).id, heard, believe);
  }

  /** Records that the agent says a claim, believed or not. It is `undefined` if the agent does not know it. */
  say(agent: Agent, claim: number, { during }: Carried = {}): Telling | undefined {
    const holding = this.holding(agent, claim);
    if (!isKnown(holding)) return undefined;
    const detail = { claim: this.nameOf(claim), during };
    const said = this.context.note('said', { agent, cause: holding.basis, detail });
    return { claim, teller: agent.id, said, level: holding.level };
  }

  /** Draws whether a telling would convince this hearer, from its `trust` and the teller's `credibility`. */
  convinces(teller: Agent | undefined, hearer: Agent, claim: number, random: Random): boolean {
    const { settingsOf } = this.context;
    const chance = settingsOf(hearer).trust * (teller ? settingsOf(teller).credibility : 1);
    return random.chance(chance) && !this.correctionHeld(this.context.own(hearer), claim);
  }

  /** Records that the agent hears a telling. For `convinced`, pass what `convinces` draws, or a mind's own verdict. */
  hear(agent: Agent, { claim, teller, said, level }: Telling, convinced: boolean, { during }: Carried = {}): void {
    const { tables, note, own } = this.context;
    const heard = note('heard', { agent, cause: said, detail: { claim: this.nameOf(claim), from: teller, during } });
    const above = tables.levels.at(level);
    if (above.deeper === NONE) above.deeper = tables.levels.add({ cascade: above.cascade, depth: above.depth + 1 }).id;
    this.receive(own(agent), claim, above.deeper, heard, convinced);
  }

  /** All of one telling: `say`, then `convinces` and `hear` for each hearer. Tells whether the teller knew the claim. */
  tell(teller: Agent, hearers: Iterable<Agent>, claim: number, random: Random, carried?: Carried): boolean {
    const telling = this.say(teller, claim, carried);
    if (!telling) return false;
    for (const hearer of hearers) this.hear(hearer, telling, this.convinces(teller, hearer, claim, random), carried);
    return true;
  }

  /** The agent comes to believe what it last heard. Tells whether it had doubted it. */
  believe(agent: Agent, claim: number): boolean {
    const holding = this.holding(agent, claim);
    if (holding?.stance !== 'doubts') return false;
    this.adopt(this.context.own(agent), holding);
    return true;
  }

  /** The agent gives up a belief, and still knows the claim. Tells whether it had believed it. */
  doubt(agent: Agent, claim: number, cause?: number): boolean {
    const holding = this.holding(agent, claim);
    if (holding?.stance !== 'believes') return false;
    this.context.note('doubted', { agent, cause: cause ?? holding.basis, detail: { claim: this.nameOf(claim) } });
    holding.basis = holding.exposure;
    this.stand(this.context.own(agent), holding, 'doubts');
    return true;
  }

  forget(agent: Agent, claim: number): void {
    const holding = this.holding(agent, claim);
    if (!isKnown(holding)) return;
    this.context.note('forgot', { agent, cause: holding.basis, detail: { claim: this.nameOf(claim) } });
    this.stand(this.context.own(agent), holding, 'forgot');
  }

  /** Records that the agent does something because of a claim, and returns that event's id if it knows the claim. */
  act(agent: Agent, claim: number, action: string, { during }: Carried = {}): number | undefined {
    const holding = this.holding(agent, claim);
    if (!isKnown(holding)) return undefined;
    holding.acted = true;
    const detail = { claim: this.nameOf(claim), action, during };
    return this.context.note('acted', { agent, cause: holding.basis, detail });
  }

  private holding(agent: Agent, claim: number): Holding | undefined {
    return this.get(claim) && holdingOf(this.context, this.context.own(agent), claim);
  }

  private claimsHeld(agent: Agent, test: (holding: Holding) => boolean): Claim[] {
    const { context } = this;
    const claims: Claim[] = [];
    for (const holding of holdingsOf(context, context.own(agent)))
      if (test(holding)) claims.push(context.tables.claims.at(holding.claim));
    return claims;
  }

  private nameOf(claim: number): string {
    return this.context.tables.claims.at(claim).name;
  }

  private correctionHeld(agent: Holder, claim: number): Holding | undefined {
    const { claims } = this.context.tables;
    if (!claims.at(claim).contested) return undefined;
    return holdingsOf(this.context, agent).find(
      (holding) => holding.stance === 'believes' && claims.at(holding.claim).corrects === claim,
    );
  }

  private receive(agent: Holder, claim: number, level: number, heard: number, convinced: boolean): void {
    const { tables, clock } = this.context;
    let holding = holdingOf(this.context, agent, claim);
    if (holding?.stance === 'believes') return convinced ? this.corroborate(agent, holding, level, heard) : undefined;
    if (!holding) {
      const { block, reserved } = tables.claims.at(claim);
      holding = agent.id < reserved ? tables.holdings.at(block + agent.id) : tables.holdings.add();
      holding.claim = claim;
      holding.earlier = agent.last_holding;
      agent.last_holding = holding.id;
    }
    holding.basis = holding.exposure = heard;
    holding.since = clock.tick;
    holding.level = level;
    holding.direct = tables.levels.at(level).depth === 0;
    if (convinced) this.adopt(agent, holding);
    else this.stand(agent, holding, 'doubts');
  }

  private corroborate(agent: Holder, holding: Holding, level: number, heard: number): void {
    const { context } = this;
    const source = sourceAt(context, level);
    if (sourcesOf(context, holding).includes(source)) return;
    context.note('corroborated', { agent, cause: heard, detail: { claim: this.nameOf(holding.claim), source } });
    holding.corroboration = context.tables.corroborations.add({ source, earlier: holding.corroboration }).id;
  }

  private adopt(agent: Holder, holding: Holding): void {
    const { tables, note, clock } = this.context;
    const claim = tables.claims.at(holding.claim);
    const level = tables.levels.at(holding.level);
    holding.basis = note('believed', { agent, cause: holding.exposure, detail: { claim: claim.name } });
    holding.since = clock.tick;
    holding.corroboration = NONE;
    this.stand(agent, holding, 'believes');
    claim.size = Math.max(claim.size, ++tables.cascades.at(level.cascade).size);
    claim.breadth = Math.max(claim.breadth, ++level.adoptions);
    claim.depth = Math.max(claim.depth, level.depth);
    // Nobody believes both a claim and its correction.
    if (claim.corrects !== NONE) this.doubt(agent, claim.corrects, holding.basis);
    for (let held; (held = this.correctionHeld(agent, claim.id));) this.doubt(agent, held.claim, holding.basis);
  }

  private stand(agent: Holder, holding: Holding, stance: Holding['stance']): void {
    holding.stance = stance;
    if (this.context.tables.claims.at(holding.claim).focus) agent.belief = stance;
  }
}
