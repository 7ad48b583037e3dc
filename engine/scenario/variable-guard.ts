import { createRequire } from 'node:module';

import { parse, type AnyNode } from 'acorn';

/** The name by which guarded code says that it is about to change one of its module's variables. */
export const CHANGING = '$populaceChanging';

/**
 * Makes a user's module report each change of one of its top-level variables. State kept there would differ from
 * thread to thread, and be lost at a keyframe. The bundler gives inner variables other names, so a name is enough to
 * tell them apart. Filling a cache (`??=`) is let through, as is the code of packages.
 */
export function guardVariables(code: string, isOwn: (line: number, column: number) => boolean): string {
  const { simple } = createRequire(import.meta.url)('acorn-walk') as typeof import('acorn-walk');
  const program = parse(code, { ecmaVersion: 'latest', locations: true });
  const declared = program.body.flatMap((node) => (node.type === 'VariableDeclaration' ? node.declarations : []));
  const names = new Set(declared.flatMap(({ id }) => (id.type === 'Identifier' ? id.name : [])));
  const insertions: [offset: number, text: string][] = [];
  const guard = ({ start, end, loc }: AnyNode, target: AnyNode): void => {
    if (target.type !== 'Identifier' || !names.has(target.name) || !isOwn(loc!.start.line - 1, loc!.start.column))
      return;
    insertions.push([start, `(${CHANGING}(${JSON.stringify(target.name)}),`], [end, ')']);
  };
  simple(program, {
    AssignmentExpression: (node) => ['??=', '||='].includes(node.operator) || guard(node, node.left),
    UpdateExpression: (node) => guard(node, node.argument),
  });
  return inserted(
    code,
    insertions.sort(([a], [b]) => a - b),
  );
}

/** The code with each text put in at its offset. The offsets rise. */
export const inserted = (code: string, insertions: readonly [offset: number, text: string][]): string =>
  insertions.map(([offset, text], at) => code.slice(insertions[at - 1]?.[0] ?? 0, offset) + text).join('') +
  code.slice(insertions.at(-1)?.[0] ?? 0);
