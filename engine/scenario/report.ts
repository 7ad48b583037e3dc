import type { z } from 'zod';

import { compileExpression, type Expression, type ExpressionOptions } from '../expressions/expression.js';
import { ExpressionError, type Call, type Vocabulary } from '../expressions/vocabulary.js';
import { counted, InputError, suggest, type Problem } from '../world/problems.js';
import { isMapping, type Mapping, type Path, type Pointer } from './source.js';

/** An expression, and where the scenario gives it. */
export type Placed<Result = number | string | undefined> = Expression<Result> & { where(): string };

const NOUNS: Readonly<Record<string, string>> = {
  number: 'a number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys and values',
  record: 'a mapping of names and values',
};

/** Gathers all that is wrong with a scenario, so that one attempt shows every error. */
export class Report {
  readonly problems: Problem[] = [];
  /** Set once something that provides names has failed. A name that is then unknown may be no further fault. */
  namesLost = false;
  /** The values that came from params, by path. */
  readonly substituted = new Map<string, string>();
  /** Places whose one fault is enough to report. */
  readonly explained = new Set<string>();
  /** The calls of mechanics' functions in all expressions so far. */
  readonly calls: (Call & { path: Path })[] = [];

  constructor(readonly locate: (path: Path, pointer: Pointer) => string) {}

  add(path: Path, message: string, pointer: Pointer = 0): undefined {
    const from = this.substituted.get(path.join('/'));
    const problem = {
      where: this.locate(path, from ? 0 : pointer),
      message: from ? `${message} (The value comes from ${from}.)` : message,
    };
    if (this.explained.has(this.locate(path, pointer === 'key' ? pointer : 0))) return undefined;
    if (!this.problems.some(({ where, message }) => where === problem.where && message === problem.message))
      this.problems.push(problem);
    return undefined;
  }

  /** Runs a step that may throw an InputError or an ExpressionError. */
  attempt<Result>(path: Path, step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      if (error instanceof ExpressionError) {
        return error.unknownName && this.namesLost ? undefined : this.add(path, error.message, error.offset);
      }
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems) {
        if (problem.where) this.problems.push(problem);
        else this.add(path, problem.message);
      }
      return undefined;
    }
  }

  expression<Result = number>(
    path: Path,
    source: unknown,
    vocabulary: Vocabulary,
    options?: Partial<ExpressionOptions>,
  ): Placed<Result> | undefined {
    return this.attempt(path, () => {
      const words = { ...vocabulary, onCall: (call: Call) => this.calls.push({ ...call, path }) };
      const expression = compileExpression(String(source), words, { stream: path.join(' '), ...options });
      return { ...(expression as Expression<Result>), where: () => this.locate(path, 0) };
    });
  }

  /**
   * Checks a value. Keys that are wrong are reported and then left out, so that the rest can still be checked.
   * `also` lists keys that the caller has taken out already.
   */
  parse<Schema extends z.ZodType>(
    schema: Schema,
    value: unknown,
    path: Path,
    also: readonly string[] = [],
  ): z.output<Schema> | undefined {
    const result = schema.safeParse(value, {
      error: (issue) => (issue.code === 'unrecognized_keys' ? keysOf(issue.inst) : undefined),
    });
    if (result.success) return result.data;
    const wrong = new Set<PropertyKey>();
    const misspelt = new Set<string>();
    const { issues } = result.error;
    for (const issue of issues.filter((each) => each.code === 'unrecognized_keys')) {
      const known = [...issue.message.split(',').filter(Boolean), ...(issue.path.length === 0 ? also : [])];
      for (const key of issue.keys) {
        const advice = known.length === 0 ? 'Nothing can be set here.' : suggest(key, known);
        this.add([...path, ...(issue.path as Path), key], `unknown key "${key}". ${advice}`, 'key');
        misspelt.add([...issue.path, /^Did you mean "(.*)"/.exec(advice)?.[1]].join('/'));
        wrong.add(issue.path[0] ?? key);
      }
    }
    for (const issue of issues.filter((each) => each.code !== 'unrecognized_keys')) {
      const at = [...path, ...(issue.path as Path)];
      const given = issue.path.reduce<unknown>((inner, key) => (inner as Mapping | undefined)?.[key as string], value);
      if (given !== undefined || !misspelt.has(issue.path.join('/'))) this.add(at, describe(issue, at, given));
      wrong.add(issue.path[0]);
    }
    if (!isMapping(value)) return undefined;
    return schema.safeParse(Object.fromEntries(Object.entries(value).filter(([key]) => !wrong.has(key)))).data;
  }

  /** Throws if anything has been reported. */
  close(): void {
    const place = ({ where = '' }: Problem) => /^(.*):(\d+):(\d+)$/.exec(where)?.slice(2).map(Number) ?? [0, 0];
    const sorted = this.problems.toSorted((a, b) => place(a)[0] - place(b)[0] || place(a)[1] - place(b)[1]);
    if (sorted.length > 0) throw new InputError(sorted);
  }
}

/** The keys of the object schema that refused one, carried in the issue's message. */
const keysOf = (schema: unknown): string => `,${Object.keys((schema as z.ZodObject).shape).join(',')}`;

function numberAdvice(text: string): string {
  if (/^[1-9]\d{0,2}([,_\s]\d{3})+$/.test(text)) return ` Write ${text.replace(/\D/g, '')}.`;
  if (/^-?\d+,\d+$/.test(text)) return ` Write ${text.replace(',', '.')}.`;
  if (/^[\d.]+\s*%$/.test(text)) return ' A percentage is written as a share: 0.25, not 25%.';
  return text !== '' && Number.isFinite(Number(text)) ? ' Leave the quotes out.' : '';
}

function describe(issue: z.core.$ZodIssue, path: Path, given: unknown): string {
  const name = `\`${path.findLast((step) => typeof step === 'string') ?? 'scenario'}\``;
  if (given === undefined && issue.code !== 'custom') return `${name} is missing. Add it here.`;
  const is = Array.isArray(given)
    ? 'a list'
    : isMapping(given)
      ? 'a mapping'
      : given === null
        ? 'empty'
        : JSON.stringify(given);
  switch (issue.code) {
    case 'invalid_type':
      return `${name} must be ${NOUNS[issue.expected] ?? issue.expected}, but is ${typeof given === 'number' ? given : is}.${issue.expected === 'number' && typeof given === 'string' ? numberAdvice(given.trim()) : ''}`;
    case 'invalid_value':
      return `${name} cannot be ${is}. ${suggest(typeof given === 'string' ? given : is, issue.values.map(String))}`;
    case 'too_big':
    case 'too_small': {
      const [bound, words] =
        issue.code === 'too_big' ? [issue.maximum, ['below', 'at most']] : [issue.minimum, ['above', 'at least']];
      const limit = `${issue.exact ? 'exactly' : words[+!!issue.inclusive]} ${Number.isInteger(bound) ? counted(Number(bound)) : bound}`;
      if (issue.origin === 'array') return `${name} must list ${limit}.`;
      return issue.origin === 'string'
        ? `${name} must have ${limit} characters.`
        : `${name} must be ${limit}, but is ${is}.`;
    }
    case 'invalid_key':
      return issue.issues[0].message;
    case 'custom':
      return issue.message;
    default:
      return `${name} is ${is}: ${issue.message}.`;
  }
}
