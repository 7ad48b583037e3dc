import type { Json } from '../../authoring/index.js';

type Properties = Readonly<Record<string, Json>>;

export const TEXT = { type: 'string' };

export const objectOf = (properties: Properties): Json => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** Its length is given in words, because some servers refuse bounds. */
export const listOf = (items: Json, about: number): Json => ({ type: 'array', description: `About ${about}.`, items });

/** A key for the mind's own use, which no action's argument has taken. */
export const keyBeside = (taken: Properties, name: string): string =>
  Object.hasOwn(taken, name) ? keyBeside(taken, `${name}_`) : name;
