import { fieldName } from '../files/field-name.js';
import { quoted } from '../files/text.js';
import { isMapping, type Located, type Mapping, type Path } from '../files/yaml.js';
import { limits } from '../world/limits.js';
import { suggest, type Problem } from '../world/problems.js';
import { isPersonaField, PERSONA_FIELDS } from './persona.js';

/** Text from the file, and where it stands. */
export interface Written {
  text: string;
  path: Path;
}

/** What a member of a cast or a fragment says by itself. */
export interface Part {
  path: Path;
  name?: string;
  principal?: string;
  traits: Mapping;
  lines: Record<(typeof LINES)[number], string[]>;
  relationships: (Written & { description?: string })[];
  fragments: Written[];
}

export const LINES = ['biography', 'goals', 'secrets', 'memories', 'posts'] as const;
const MEMBER_KEYS = [...Object.keys(PERSONA_FIELDS), 'traits', 'fragments'];
const FRAGMENT_KEYS = MEMBER_KEYS.filter((key) => key !== 'name');

/** Checks the parts of a cast, and gathers every problem with its place. */
export class CastReader {
  readonly problems: Problem[] = [];
  readonly members: Part[];
  private readonly fragments: Map<string, Part>;

  constructor(private readonly source: Located) {
    const { cast, fragments } = this.mapping(source.value, [], 'cast: [{ name: Ana }]', ['cast', 'fragments']);
    const named = Object.entries(this.mapping(fragments, ['fragments'], 'farmer: { goals: [Keep the farm] }'));
    this.fragments = new Map(named.map(([name, part]) => [name, this.part(part, ['fragments', name], FRAGMENT_KEYS)]));
    const listed: unknown[] = Array.isArray(cast) ? cast : [];
    if (listed.length === 0) this.refuse(['cast'], '`cast` must list people. Start each with "- name:".');
    this.members = listed.map((member, index) => this.part(member, ['cast', index], MEMBER_KEYS));
    for (const fragment of this.fragments.values()) this.layersOf(fragment);
  }

  /** A part's fragments and theirs, each once, and then the part itself. Later layers go over earlier ones. */
  layersOf(part: Part, within: Part[] = [], layers = new Set<Part>()): Set<Part> {
    const chain = [...within, part];
    for (const { text, path } of part.fragments) {
      const fragment = this.fragments.get(text);
      if (!fragment) this.refuse(path, `unknown fragment ${quoted(text)}. ${suggest(text, this.fragments.keys())}`);
      else if (chain.includes(fragment))
        this.refuse(path, `the fragment ${quoted(text)} includes itself. Remove it here.`);
      else if (chain.length > limits.nesting)
        this.refuse(path, `fragments are nested deeper than the limit of ${limits.nesting} levels.`);
      else if (!layers.has(fragment)) this.layersOf(fragment, chain, layers);
    }
    return layers.add(part);
  }

  refuse(path: Path, message: string): undefined {
    const where = this.source.locate(path, 'key');
    const isKnown = this.problems.some((problem) => problem.where === where);
    if (!isKnown && this.problems.length < 20) this.problems.push({ where, message });
    return undefined;
  }

  private part(value: unknown, path: Path, keys: string[]): Part {
    const given = this.mapping(value, path, '{ name: Ana, traits: { age: 34 } }', keys);
    const traits = this.mapping(given.traits, [...path, 'traits'], 'traits: { age: 34 }');
    for (const trait of Object.keys(traits).filter((key) => isPersonaField(fieldName(key))))
      this.refuse([...path, 'traits', trait], `${quoted(trait)} is not a trait. Move it up, beside \`traits\`.`);
    const lines = LINES.map((key) => [key, this.list(given[key], [...path, key]).map(({ text }) => text)]);
    return {
      path,
      name: this.text(given.name, [...path, 'name']),
      principal: this.text(given.principal, [...path, 'principal']),
      traits,
      lines: Object.fromEntries(lines) as Part['lines'],
      relationships: this.relationships(given.relationships, [...path, 'relationships']),
      fragments: this.list(given.fragments, [...path, 'fragments']),
    };
  }

  /** Names, names with their descriptions, or a list of either. */
  private relationships(value: unknown, path: Path): Part['relationships'] {
    if (Array.isArray(value)) return value.flatMap((item, index) => this.relationships(item, [...path, index]));
    if (!isMapping(value)) return this.list(value, path);
    return Object.entries(value).map(([text, about]) => ({
      text,
      path: [...path, text],
      description: this.text(about, [...path, text]),
    }));
  }

  private mapping(value: unknown, path: Path, example: string, keys?: string[]): Mapping {
    if (value === undefined || value === null) return {};
    if (!isMapping(value)) return this.refuse(path, `this must be keys with values, as in ${example}.`) ?? {};
    const advice = keys?.includes('traits') ? ' Fields of your own go under `traits`.' : '';
    for (const key of Object.keys(value))
      if (keys && !keys.includes(key))
        this.refuse([...path, key], `unknown key ${quoted(key)}. ${suggest(key, keys)}${advice}`);
    return value;
  }

  private list(value: unknown, path: Path): Written[] {
    if (Array.isArray(value)) return value.flatMap((item, index) => this.list(item, [...path, index]));
    const text = this.text(value, path);
    return text === undefined ? [] : [{ text, path }];
  }

  private text(value: unknown, path: Path): string | undefined {
    if (typeof value === 'string') return value.trim() || undefined;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    if (value !== undefined && value !== null)
      this.refuse(path, 'this must be text. Put quotes around text that holds ": " or starts with a bracket.');
    return undefined;
  }
}
