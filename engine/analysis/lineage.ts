import type { NoteCursor, NoteRole } from '../record/packed-notes.js';
import { InputError, suggest } from '../world/problems.js';
import { findAgent, namesOf, type NamedAgent } from './agents.js';
import { Causes, detailOf, type Found, type TracedEvent } from './causes.js';
import type { Place } from './note-index.js';
import type { RunRecord } from './record.js';

/** A claim of a run. */
export interface RunClaim {
  name: string;
  /** The scenario's name for the mechanic that holds it. */
  mechanic: string;
  text: string | null;
  truth: boolean | null;
  source: string | null;
  corrects: string | null;
  /** When it was made, and by which event. */
  tick: number;
  event: number;
}

/** One hearing in a chain. */
export interface Link {
  tick: number;
  time: string | null;
  agent: NamedAgent;
  /** The teller, or null at the origin. */
  from: NamedAgent | null;
  /** At the origin: where it came from. */
  source: string | null;
  /** The ids of the events. `believed` is null for one who heard it and did not believe it. */
  said: number | null;
  heard: number;
  believed: number | null;
}

export interface Explanation {
  claim: RunClaim;
  agent: NamedAgent;
  /** `dropped` is for one who believed it and no longer does, and `heard` for one who never believed it. */
  standing: 'believes' | 'dropped' | 'heard' | 'unaware';
  /** The events that lie before the first hearing, such as the intervention that planted it. */
  origin: TracedEvent[];
  /** From the origin to the agent: to its last adoption, or else its last hearing. */
  chain: Link[];
  /** The event by which it gave the belief up. */
  dropped: TracedEvent | null;
}

/** One adoption of a claim. An agent who forgets it and is convinced again has several. */
export interface TreeNode {
  event: number;
  tick: number;
  agent: number;
  /** The teller's id, or null for one who had it from the source. */
  from: number | null;
  /** The `event` of the nearest adoption above this one. */
  parent: number | null;
  /** The tellings between it and the source. */
  depth: number;
  said: number | null;
  heard: number;
  source: string | null;
}

export interface FamilyTree {
  claim: RunClaim;
  /** In order, so that a parent comes before its children. */
  nodes: TreeNode[];
  /** The names of the agents in it, by id. */
  names: Record<number, string>;
  /** False if the limit left later adoptions out. */
  complete: boolean;
}

const mechanicOf = (type: string): string => type.slice(0, type.indexOf('.'));

/** Reads the life of claims from the notes that have a role. It knows no mechanic by name. */
export class Lineage {
  private readonly causes: Causes;

  constructor(private readonly record: RunRecord) {
    this.causes = new Causes(record);
  }

  claims(): RunClaim[] {
    const { index } = this.causes;
    const claims: RunClaim[] = [];
    for (const place of index.places.filter(({ legend }) => legend.types.some(({ role }) => role === 'origin'))) {
      for (const cursor = index.open(place); cursor.next();) {
        if (cursor.type.role !== 'origin') continue;
        const read = (key: string) => (cursor.value(key) ?? null) as never;
        claims.push({
          ...{ name: read('claim'), mechanic: mechanicOf(cursor.type.name), text: read('text'), truth: read('truth') },
          ...{ source: read('source'), corrects: read('corrects'), tick: place.tick, event: cursor.id },
        });
      }
    }
    return claims;
  }

  /** Who told whom, from the origin to one agent, as things stood at a tick. */
  async explain(who: number | string, name: string, at = this.record.reader.lastTick): Promise<Explanation> {
    const { causes, record } = this;
    const claim = this.claim(name);
    const agent = await findAgent(record, who);
    const end = record.reader.tick(at).events;
    const last: Partial<Record<NoteRole, number>> = {};
    for (const place of this.placesOf(claim)
      .filter(({ first }) => first < end)
      .reverse()) {
      const here: typeof last = {};
      for (const cursor = causes.index.open(place); cursor.next();) {
        const { role } = cursor.type;
        if (cursor.agent !== agent.id || !role || !isAbout(cursor, claim)) continue;
        // The loss that ended a belief is the first after its adoption.
        if (role === 'adoption') here.loss = undefined;
        if (role !== 'loss' || here.loss === undefined) here[role] = cursor.id;
      }
      [last.adoption, last.loss] = [here.adoption, here.loss ?? last.loss];
      last.exposure ??= here.exposure;
      if (last.adoption !== undefined) break;
    }
    const { adoption, exposure, loss } = last;
    const tip = adoption ?? exposure;
    if (tip === undefined) return { claim, agent, standing: 'unaware', origin: [], chain: [], dropped: null };
    const path = await causes.back(tip);
    const ended = adoption === undefined || loss === undefined ? [] : [await causes.event(loss)];
    const traced = await causes.traced([...path, ...ended]);
    const belongs = (event: Found) => (detailOf(event) as { claim?: string } | null)?.claim === claim.name;
    const roles = path.map((event) => (belongs(event) ? event.role : undefined));
    const named = ({ agent, name }: TracedEvent): NamedAgent => ({ id: agent!, name });
    const chain = roles.flatMap((role, at): Link[] => {
      if (role !== 'exposure') return [];
      const heard = traced[at];
      const said = roles[at - 1] === 'transmission' ? traced[at - 1] : undefined;
      const { source = null } = heard.detail as { source?: string };
      const believed = roles[at + 1] === 'adoption' ? traced[at + 1].id : null;
      const { tick, time, id } = heard;
      const [from, told] = said ? [named(said), said.id] : [null, null];
      return [{ tick, time, agent: named(heard), from, source, said: told, heard: id, believed }];
    });
    const standing = adoption === undefined ? 'heard' : loss === undefined ? 'believes' : 'dropped';
    const origin = traced.slice(0, Math.max(0, roles.indexOf('exposure')));
    return { claim, agent, standing, origin, chain, dropped: traced.at(path.length) ?? null };
  }

  /** Every adoption up to a tick, each with the telling that caused it. */
  async tree(
    name: string,
    { at = this.record.reader.lastTick, limit }: { at?: number; limit: number },
  ): Promise<FamilyTree> {
    const claim = this.claim(name);
    const nodes: TreeNode[] = [];
    let complete = true;
    for (const node of this.adoptions(claim, this.record.reader.tick(at).events)) {
      if (!(complete = nodes.length < limit)) break;
      nodes.push(node);
    }
    const names = await namesOf(
      this.record,
      nodes.flatMap(({ agent, from }) => [agent, from]),
    );
    return { claim, nodes, names: Object.fromEntries(names), complete };
  }

  private *adoptions(claim: RunClaim, end: number): Generator<TreeNode> {
    type Descent = Omit<TreeNode, 'event' | 'tick' | 'agent'>;
    const descents = new BigMap<Descent>();
    for (const place of this.placesOf(claim).filter(({ first }) => first < end)) {
      for (const cursor = this.causes.index.open(place); cursor.next();) {
        const { id, agent, cause } = cursor;
        const { role } = cursor.type;
        if (!role || role === 'loss' || !isAbout(cursor, claim)) continue;
        const above = descents.get(cause);
        if (role === 'exposure') {
          const source = (cursor.value('source') as string | undefined) ?? null;
          descents.set(id, { ...(above ?? { from: null, parent: null, depth: 0, said: null, source }), heard: id });
        } else if (above && role === 'transmission') {
          descents.set(id, { ...above, from: agent, said: id, depth: above.depth + 1 });
        } else if (above && role === 'adoption') {
          yield { event: id, tick: place.tick, agent, ...above };
          descents.set(id, { ...above, parent: id });
        }
      }
    }
  }

  private placesOf({ name }: RunClaim): Place[] {
    return this.causes.index.places.filter(({ legend }) => legend.words.includes(name));
  }

  private claim(name: string): RunClaim {
    const claims = this.claims();
    const fullName = (claim: RunClaim) => `${claim.mechanic}.${claim.name}`;
    const found = claims.filter((claim) => claim.name === name || fullName(claim) === name);
    if (found.length === 1) return found[0];
    if (claims.length === 0) throw new InputError('this run has no claims. To follow an event, give its id.');
    if (found.length > 1) throw new InputError(`"${name}" could be ${found.map(fullName).join(' or ')}. Say which.`);
    const known = claims.map((claim) => claim.name);
    throw new InputError(`unknown claim "${name}". ${suggest(name, known)}`);
  }
}

const isAbout = (cursor: NoteCursor, { name, mechanic }: RunClaim): boolean =>
  cursor.value('claim') === name && mechanicOf(cursor.type.name) === mechanic;

/** A Map holds 16 million entries at most, and a large run has more events than that. */
class BigMap<Value> {
  private readonly parts: Map<number, Value>[] = [];

  get(id: number): Value | undefined {
    return this.parts[Math.floor(id / 1e6)]?.get(id);
  }

  set(id: number, value: Value): void {
    (this.parts[Math.floor(id / 1e6)] ??= new Map()).set(id, value);
  }
}
