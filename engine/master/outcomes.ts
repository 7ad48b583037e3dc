import type { OutcomeDefinition } from '../authoring/definition.js';
import type { Instance } from '../scenario/plan.js';
import { accepted, shown, valuesByCode, type Field } from '../world/fields.js';
import { literal } from '../world/generate.js';
import { reject, type Rejection } from '../world/rejection.js';
import { codeSource, fitsSource } from '../world/view.js';

/** An action or a happening of one instance. Intents name it by its place in the list of all. */
export interface Outcome {
  /** The index of its instance. */
  owner: number;
  name: string;
  chosen: boolean;
  definition: OutcomeDefinition;
  takes: Argument[];
}

interface Argument {
  name: string;
  field: Field;
  values: readonly unknown[];
  codes: Map<unknown, number>;
}

export function outcomesOf(instances: readonly Instance[]): Outcome[] {
  return instances.flatMap(({ definition: { happenings, actions } }, owner) =>
    Object.entries({ ...happenings, ...actions }).map(([name, definition]) => {
      const takes = Object.entries(definition.takes ?? {}).map(([argument, field]) => {
        const values = valuesByCode(field) ?? [];
        return { name: argument, field, values, codes: new Map(values.slice(1).map((value, at) => [value, at + 1])) };
      });
      return { owner, name, chosen: Object.hasOwn(actions, name), definition, takes };
    }),
  );
}

/** What generated code calls when an argument is wrong. */
export const argumentFaults = {
  /** The wrong type is a mistake in the caller's code. Returns the slot of a value that may be missing. */
  malformed(outcome: Outcome, index: number, value: unknown): number {
    const { name, field } = outcome.takes[index];
    if (value === undefined && field.optional) return NaN;
    throw new Error(`${outcome.name}() was given ${shown(value)} as "${name}", which takes ${accepted(field)}.`);
  },
  /** A value out of range is a choice that the game master refuses. */
  outOfRange(outcome: Outcome, index: number, value: number): Rejection {
    const { name, field } = outcome.takes[index];
    return reject(`"${name}" must be ${accepted(field)}, not ${value}`);
  },
  gone: (outcome: Outcome, index: number): Rejection => reject(`"${outcome.takes[index].name}" is no longer there`),
};

/**
 * Source for one argument's way through an intent. `outcome` and `view` are the names of those in the generated code;
 * `value` is the argument as given, and `slot` the number that stands for it.
 */
export function argumentSource({ field }: Argument, index: number, outcome: string, view: string) {
  const slot = `slot${index}`;
  const malformed = `faults.malformed(${outcome}, ${index}, value)`;
  const orMissing = (value: string) => (field.optional ? `(${slot} === ${slot} ? ${value} : undefined)` : value);
  const present = field.optional ? `${slot} === ${slot} && ` : '';
  const plain = { check: '', keep: `journal.keepValue(${slot});` };
  switch (field.type) {
    case 'number':
    case 'integer':
      return {
        ...plain,
        encode: `typeof value === 'number' && value === value ? value : ${malformed}`,
        check: `if (${present}!${fitsSource(field, slot)}) return faults.outOfRange(${outcome}, ${index}, ${slot});`,
        decode: orMissing(slot),
      };
    case 'flag':
    case 'category':
      return {
        ...plain,
        encode: codeSource(field, 'value', `${outcome}.takes[${index}].codes`, malformed),
        decode: orMissing(`${outcome}.takes[${index}].values[${slot} | 0]`),
      };
    case 'reference': {
      const target = `${view}.targets[${literal(field.table!)}]`;
      return {
        encode: `value?.$?.table === ${target}.table ? value.row : ${malformed}`,
        check: `if (${present}${target}.kinds[${slot} | 0] === 0) return faults.gone(${outcome}, ${index});`,
        keep: `journal.keepValue(${slot} === ${slot} ? ${target}.ids[${slot} | 0] : NaN);`,
        decode: orMissing(`${target}.at(${slot} | 0)`),
      };
    }
    case 'text':
    case 'vector': {
      const fits = field.type === 'text' ? `typeof value === 'string'` : `value?.length === ${field.length}`;
      return {
        encode: `${fits} ? intents.objects.push(${field.type === 'text' ? 'value' : 'Array.from(value)'}) - 1 : ${malformed}`,
        check: '',
        keep: `journal.keepObject(columns.objects[${slot}]);`,
        decode: `columns.objects[${slot}]`,
      };
    }
  }
}
