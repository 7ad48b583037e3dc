const RESERVED = new Set(
  `__proto__ arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private
  protected public return static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

/**
 * The name by which expressions know a column: a JavaScript identifier, in any script.
 * `Net income (€)` gives `net_income`, `2018` gives `_2018`, and the reserved word `Class` gives `class_`.
 */
export function fieldName(header: string): string {
  const name = header
    .replace(/\p{Cf}/gu, '')
    .toLowerCase()
    .normalize('NFC')
    .split(/\P{ID_Continue}+/u)
    .filter((word) => word !== '')
    .join('_');
  if (RESERVED.has(name)) return `${name}_`;
  return /^[\p{ID_Start}_]/u.test(name) ? name : `_${name}`;
}
