import type { Json } from '../authoring/contexts.js';
import type { LiveSetting, SettingValue } from '../authoring/live-settings.js';
import type { Repertoire } from '../authoring/reflex.js';
import type { NoteType } from '../record/packed-notes.js';
import { liveSetting } from '../scenario/live-settings.js';
import { occasionalTables } from '../scenario/message-tables.js';
import type { Instance, Plan } from '../scenario/plan.js';
import { readerOf } from '../scenario/repertoire.js';
import type { Mapping } from '../scenario/source.js';
import type { Clock } from '../world/clock.js';
import type { Fields } from '../world/fields.js';
import { groupOfMembers, type Group } from '../world/group.js';
import type { Focus } from '../world/random.js';
import type { Members } from '../world/table.js';
import { makeView, type Agent, type Handle, type Property, type View } from '../world/view.js';
import { OwnTable } from './declared-table.js';
import type { Post } from './post.js';
import { bindSettings } from './settings.js';
import type { Stage } from './stage.js';

/** What the game master does on a mechanic's behalf. */
export interface Authority {
  readonly plan: Plan;
  readonly post: Post;
  spawn(parent: number, kind?: string): number;
  remove(row: number): boolean;
  note(type: string, about: { agent?: number; cause?: number; detail?: Json }): number;
  pack(type: NoteType, agent: number, cause?: number, detail?: object): number;
  /** The id of the event that is being resolved. */
  readonly event: number;
  /** Stays on the whole world, and is entered once in each tick. */
  readonly tickFocus: Focus;
}

/** What a definition's functions are given. One is made for each phase, and reused for every call. */
export class Context {
  /** For a metric that is split or narrowed: the agents to show in place of all. */
  chosen: Group | undefined = undefined;
  readonly tables: Record<string, OwnTable>;
  readonly globals: Handle | undefined;
  readonly settings: Mapping;
  readonly settingsOf: (agent: Agent) => Mapping;
  readonly liveSetting: (name: string) => LiveSetting;
  readonly own: (agent: Agent) => Handle;
  readonly clock: Clock;

  constructor(private readonly part: Part) {
    this.tables = part.tables;
    this.globals = part.globals;
    this.settings = part.settings;
    this.settingsOf = part.settingsOf;
    // A change of a setting gives a new plan, and with it new parts.
    const known = new Map<string, LiveSetting>();
    this.liveSetting = (name) =>
      known.get(name) ?? known.set(name, liveSetting(part.authority.plan.instances, name)).get(name)!;
    this.own = part.own;
    this.clock = part.stage.world.clock;
  }

  readonly change = (name: string, value: SettingValue, about?: { cause?: number }) => {
    const { stage, authority, instance } = this.part;
    stage.world.mustBeWritable('A setting was changed');
    return stage.changes.ask(authority.plan, { by: instance.name, name, value, cause: about?.cause ?? this.event });
  };

  /** A worker does not know of this tick's changes, so a hook that only reads cannot ask. */
  readonly changeRefusal = (name: string, value: SettingValue) => {
    const { stage, authority } = this.part;
    stage.world.mustBeWritable('A change of a setting was tried');
    return stage.changes.refusal(authority.plan, name, value);
  };

  get agents(): Group {
    return this.chosen ?? groupOfMembers(this.part.view, this.part.members);
  }

  get repertoire(): Repertoire {
    return readerOf(this.part.authority.plan).repertoire;
  }

  get event(): number {
    return this.part.authority.event;
  }
}

/** One mechanic, stage of the schedule or mind, bound to one world. */
export class Part {
  readonly view: View;
  readonly members: Members;
  readonly tables: Record<string, OwnTable> = {};
  readonly globals: Handle | undefined;
  readonly settings: Mapping;
  readonly settingsOf: (subject: { readonly row: number }) => Mapping;
  readonly own: (agent: Agent) => Handle;
  /** The handle that turns and resolves get as `me`. */
  readonly me: Handle;
  private readonly noteTypes = new Map<string, NoteType>();
  private used: Mapping | undefined;
  private offered: unknown;

  constructor(
    readonly instance: Instance,
    readonly stage: Stage,
    readonly authority: Authority,
    private readonly others: (name: string) => Part,
  ) {
    const { world } = stage;
    const { name, definition } = instance;
    const targets: Record<string, View> = {};
    const properties = (fields: Fields, column: (name: string) => Property['column'], readOnly = false): Property[] =>
      Object.entries(fields).map(([own, field]) => ({ name: own, field, column: column(own), readOnly }));
    const viewOf = (own: string, fields: Fields): View => {
      const table = world.table(`${name}.${own}`);
      return makeView(
        world,
        table,
        properties(fields, (column) => table.column(column)),
        fields,
        targets,
      );
    };
    const own = properties(definition.fields, (field) => world.agents.column(`${name}.${field}`));
    const persona = properties(definition.persona, (field) => world.agents.column(`persona.${field}`), true);
    this.view = targets.agents = makeView(world, world.agents, [...own, ...persona], instance, targets);
    this.own = this.view.own;
    for (const [table, fields] of Object.entries({ ...definition.tables, ...occasionalTables(definition) })) {
      this.tables[table] = new OwnTable((targets[table] = viewOf(table, fields)));
    }
    this.globals =
      Object.keys(definition.globals).length === 0 ? undefined : viewOf('globals', definition.globals).at(0);
    this.members = stage.members(instance.kinds);
    this.me = this.view.at(0);
    for (const [own, { role, detail }] of Object.entries(definition.notes ?? {})) {
      const kinds = Object.entries(detail).map(([key, { type }]) => [key, type]) as NoteType['detail'];
      this.noteTypes.set(own, { name: `${name}.${own}`, role, detail: kinds });
    }
    this.settingsOf = bindSettings(instance, stage);
    this.settings = this.settingsOf(world.focus);
    let reading: Context | undefined;
    const context = () => (reading ??= this.reading());
    for (const [key, run] of Object.entries(definition.functions))
      stage.function(name, key).held = { run, context, members: this.members, view: this.view };
  }

  reading<Extra extends object>(extra?: Extra): Context & Extra {
    return Object.assign(new Context(this), (this.used ??= this.openUses()), extra);
  }

  /** `phase` names the random stream. Without `me`, the draws are the world's. */
  writing<Extra extends object>(phase: string, extra?: Extra & { me?: Handle }): Context & Extra {
    const { authority, instance, stage } = this;
    const stream = `${instance.name} ${phase}`;
    const random = extra?.me
      ? stage.world.random(stream, phase === 'start' ? 'tick' : 'turn')
      : stage.world.random(stream, 'tick', authority.tickFocus);
    const changes = {
      random,
      spawn: (parent: Agent, kind?: string) => this.view.at(authority.spawn(this.own(parent).row, kind)),
      remove: (agent: Agent) => authority.remove(this.own(agent).row),
      note: this.note,
    };
    const context = Object.assign(this.reading(changes), extra);
    return instance.definition.messages ? Object.assign(context, authority.post.sendingFor(this, context)) : context;
  }

  private readonly note = (type: string, about: { agent?: Agent; cause?: number; detail?: Json } = {}): number => {
    const { agent, cause, detail } = about;
    const declared = this.noteTypes.get(type);
    return declared
      ? this.authority.pack(declared, agent?.id ?? -1, cause, detail as object | undefined)
      : this.authority.note(`${this.instance.name}.${type}`, { agent: agent?.id, cause, detail });
  };

  private openUses(): Mapping {
    const used: Mapping = {};
    for (const [key, use] of Object.entries(this.instance.uses)) {
      used[key] = 'instance' in use ? this.others(use.instance).offer() : this.stage.exposure(use).open(this.view);
    }
    return used;
  }

  private offer(): unknown {
    return (this.offered ??= this.instance.definition.offers?.(this.writing('offers')));
  }
}
