import { stringify } from 'yaml';

import { DataFile } from '../../authoring/data-file.js';
import { Replaceable } from '../../authoring/replaceable.js';
import { Formula } from '../../authoring/settings.js';
import type { Field, Fields, List } from '../../world/fields.js';
import type { Content } from '../markup.js';
import { code, withoutFolders } from './blocks.js';

const LONGEST = 2_000;

function plain(_: unknown, value: unknown): unknown {
  if (value instanceof Formula) return value.source;
  const text = value instanceof DataFile ? value.path : value instanceof Replaceable ? value.use : value;
  return typeof text === 'string' ? withoutFolders(text) : text;
}

/** A value as a scenario would write it. */
export function written(value: unknown): Content {
  const json = JSON.stringify(value, plain) as string | undefined;
  if (json === undefined) return undefined;
  const data: unknown = JSON.parse(json);
  const text =
    typeof data === 'string'
      ? data
      : stringify(data, { collectionStyle: 'flow', lineWidth: 0 }).replace(/\s+/g, ' ').trim();
  return code(text.length > LONGEST ? `${text.slice(0, LONGEST)} … (cut short)` : text);
}

/** The labels of an imported column can be people's names, so `labelled` is false for those. */
export function typeOf(field: Field | List, labelled = true): string {
  if (field.type === 'list') {
    const item = typeof field.of.type === 'string' ? typeOf(field.of as Field) : Object.keys(field.of).join(', ');
    return `a list of up to ${field.most}, each: ${item}`;
  }
  const { type, labels, min, max, table, length } = field;
  if (labels) return labelled && labels.length <= 12 ? `one of ${labels.join(', ')}` : `one of ${labels.length} labels`;
  if (type === 'reference') return `one of the ${table}`;
  if (type === 'vector') return `${length} numbers`;
  const [from, to] = [min, max].map((bound) => Number.isFinite(bound));
  return type + (from && to ? `, ${min} to ${max}` : from ? `, from ${min}` : to ? `, up to ${max}` : '');
}

export const namesOf = (fields: Fields = {}): string => Object.keys(fields).join(', ');
