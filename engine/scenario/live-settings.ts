import { z } from 'zod';

import type { LiveSetting, SettingValue } from '../authoring/live-settings.js';
import { suggest } from '../world/problems.js';
import { innermost } from './plan-settings.js';
import type { Instance } from './plan.js';

const namesOf = ({ name, definition }: Instance) =>
  Object.keys(definition.settings.shape).map((key) => `${name}.${key}`);
const bound = (value: number | null) =>
  value !== null && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined;

/** Looks up a setting by a name such as `ledger.tax`. */
export function liveSetting(instances: readonly Instance[], name: string): LiveSetting & { schema?: z.ZodType } {
  const owner = instances.find((instance) => name.startsWith(`${instance.name}.`));
  const key = name.slice(name.indexOf('.') + 1);
  if (!owner || !Object.hasOwn(owner.definition.settings.shape, key))
    return { fault: `there is no setting "${name}". ${suggest(name, instances.flatMap(namesOf))}` };
  const { definition, settings } = owner;
  if (definition.fixed.includes(key))
    return { fault: `"${name}" cannot change in mid-run, because it is read only at the start.` };
  const schema = innermost(definition.settings.shape[key] as z.ZodType);
  const value = settings.perAgent.some((each) => each.key === key) ? undefined : (settings.values[key] as SettingValue);
  if (schema instanceof z.ZodBoolean) return { type: 'flag', value, schema };
  if (schema instanceof z.ZodEnum) return { type: 'choice', value, schema };
  if (!(schema instanceof z.ZodNumber)) return { fault: `"${name}" is not a number, a flag or one of a few words.` };
  const [min, max] = [bound(schema.minValue), bound(schema.maxValue)];
  return { type: schema.isInt ? 'integer' : 'number', value, min, max, schema };
}
