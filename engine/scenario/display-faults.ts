import type { Definition } from '../authoring/definition.js';
import type { Field, Fields } from '../world/fields.js';
import { suggest } from '../world/problems.js';

const NUMBER = ['number', 'integer'] as const;

/** What a definition's `display` names and the definition does not have. A viewer would draw nothing, in silence. */
export function* displayFaults({ display, fields, tables, actions, happenings }: Definition): Generator<string> {
  if (display === undefined) return;
  function* keys(given: object, known: readonly string[], path: string): Generator<string> {
    for (const key of Object.keys(given))
      if (!known.includes(key)) yield `\`${path}\` has an unknown key "${key}". ${suggest(key, known)}`;
  }
  function* needs(path: string, name: unknown, among: Fields, owner: string, types?: readonly Field['type'][]) {
    if (typeof name !== 'string') yield `\`${path}\` needs the name of one of ${owner}.`;
    else if (!Object.hasOwn(among, name))
      yield `\`${path}\` needs "${name}" among ${owner}. ${suggest(name, Object.keys(among))}`;
    else if (types && !types.includes(among[name].type))
      yield `\`${path}\` needs "${name}" to be declared with ${types[0]}().`;
  }
  function* table(
    path: string,
    name: string,
    numbers: readonly string[],
    texts: readonly string[] = [],
  ): Generator<string> {
    if (!Object.hasOwn(tables, name)) {
      yield `\`${path}\` names no table of this mechanic. ${suggest(String(name), Object.keys(tables))}`;
      return;
    }
    for (const column of numbers) yield* needs(path, column, tables[name], `the fields of "${name}"`, NUMBER);
    for (const column of texts) yield* needs(path, column, tables[name], `the fields of "${name}"`, ['text']);
  }

  const { colour, map, speech = {} } = display;
  if (colour !== undefined) yield* needs('display.colour', colour, fields, 'its fields');
  if (map) {
    yield* keys(map, ['places', 'paths', 'x', 'y'], 'display.map');
    yield* table('display.map.places', map.places, ['x', 'y', 'width', 'height'], ['name']);
    if (map.paths !== undefined) yield* table('display.map.paths', map.paths, ['x1', 'y1', 'x2', 'y2']);
    for (const axis of ['x', 'y'] as const)
      yield* needs(`display.map.${axis}`, map[axis], fields, 'its fields', NUMBER);
  }
  const outcomes = { ...happenings, ...actions };
  for (const [name, spoken] of Object.entries(speech)) {
    const path = `display.speech.${name}`;
    if (!Object.hasOwn(outcomes, name)) {
      yield `\`${path}\` names no action. ${suggest(name, Object.keys(outcomes))}`;
      continue;
    }
    const { takes = {} } = outcomes[name];
    yield* keys(spoken, ['text', 'to'], path);
    yield* needs(`${path}.text`, spoken.text, takes, 'its arguments', ['text']);
    if (spoken.to !== undefined) yield* needs(`${path}.to`, spoken.to, takes, 'its arguments', ['reference']);
  }
  yield* keys(display, ['colour', 'map', 'speech'], 'display');
}
