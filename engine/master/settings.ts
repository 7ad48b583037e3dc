import { z } from 'zod';

import { Formula } from '../authoring/settings.js';
import type { Scene } from '../expressions/vocabulary.js';
import { mapInstances } from '../scenario/plan-settings.js';
import type { Instance, Settings } from '../scenario/plan.js';
import type { Mapping } from '../scenario/source.js';
import { generate, literal } from '../world/generate.js';
import { InputError, suggest } from '../world/problems.js';

type Evaluator = (row: number) => number | boolean;
type Subject = { readonly row: number };

/** The prototype of all settings, so that a misspelt one is an error and not `undefined`. */
const NO_OTHERS = new Proxy<Mapping>(
  {},
  {
    get(base, key: string, settings: object) {
      if (key in base || typeof key === 'symbol' || key === 'toJSON' || key === 'then') return base[key];
      throw new Error(`There is no setting "${key}". ${suggest(key, Object.keys(settings))}`);
    },
  },
);

/** Directly on a proxy, each run's settings would have a shape of their own, and V8 would drop its code for the last. */
const BASE = Object.create(NO_OTHERS) as Mapping;

/** Gives the settings as they are for a subject: whoever is in focus, or one agent. */
export function bindSettings({ name, settings, definition }: Instance, scene: Scene): (subject: Subject) => Mapping {
  const { formulas, perAgent } = settings;
  const bind = (formula: Formula) => {
    const compiled = formulas.get(formula)!;
    return new Formula(formula.source, formula.labels, compiled.bind(scene), () => compiled.where());
  };
  const absent = Object.fromEntries(Object.keys(definition.settings.shape).map((key) => [key, undefined]));
  const given = formulas.size === 0 ? settings.values : (mapInstances(Formula, settings.values, bind) as Mapping);
  const values = Object.freeze(
    Object.create(BASE, Object.getOwnPropertyDescriptors({ ...absent, ...given })) as Mapping,
  );
  if (perAgent.length === 0) return () => values;

  const evaluators = perAgent.map((setting) => evaluatorOf(name, setting, scene));
  const keys = perAgent.map(({ key }) => key);
  const constant = Object.keys(values).filter((key) => !keys.includes(key));
  const Bound = generate<new (values: Mapping, evaluators: Evaluator[], subject: Subject) => Mapping>(`
    return class Settings {
      #evaluators; #subject;
      // Declared, or each assignment below would ask the proxy, at ten times the cost.
      ${constant.map((key) => `${literal(key)};`).join(' ')}
      constructor(values, evaluators, subject) {
        this.#evaluators = evaluators; this.#subject = subject;
        ${constant.map((key) => `this[${literal(key)}] = values[${literal(key)}];`).join(' ')}
      }
      ${keys.map((key, n) => `get ${literal(key)}() { return this.#evaluators[${n}](this.#subject.row); }`).join('\n')}
    };`);
  Object.setPrototypeOf(Bound.prototype, NO_OTHERS);
  return (subject) => new Bound(values, evaluators, subject);
}

function evaluatorOf(name: string, { key, value, schema }: Settings['perAgent'][number], scene: Scene): Evaluator {
  const evaluate = value.bind(scene);
  const isFlag = schema instanceof z.ZodBoolean;
  const { minValue, maxValue, isInt } = schema as Partial<z.ZodNumber>;
  const [min, max] = [minValue ?? -Infinity, maxValue ?? Infinity];
  const passed = new Set<number>();
  const refuse = (message: string) => new InputError({ where: value.where(), message });
  return (row) => {
    if (row < 0) {
      throw refuse(
        `\`${key}\` is an expression over each agent, but "${name}" reads it where no agent is acting. Give a plain value.`,
      );
    }
    const result = evaluate(row);
    if (isFlag && result === result) return result === 1;
    // zod is asked only at the bounds and beyond, since it takes longer than a whole turn.
    if ((result > min && result < max && (!isInt || Number.isInteger(result))) || passed.has(result)) return result;
    const id = scene.world.agents.ids.values[row];
    if (result !== result)
      throw refuse(`\`${key}\` is missing for agent ${id}, because a value in it is. Add a fallback: (…) ?? 0.`);
    const { error } = schema.safeParse(result);
    if (error)
      throw refuse(`\`${key}\` is ${result} for agent ${id}. ${error.issues[0].message}. Try clamp(x, least, most).`);
    passed.add(result);
    return result;
  };
}
