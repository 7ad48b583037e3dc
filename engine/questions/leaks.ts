import { flowsOf } from '../scenario/flows.js';
import type { Plan } from '../scenario/plan.js';
import type { Report } from '../scenario/report.js';
import type { RealAnswers } from './real-answers.js';

/** Refuses to score an item whose real answer the one who answers is shown, outright or through another field. */
export function checkLeaks(plan: Plan, scoredItems: readonly RealAnswers[], byRules: boolean, report: Report): void {
  const { sources } = flowsOf(plan);
  /** These fields, and all that they are worked out from. A set's loop also visits what is added along the way. */
  const lineOf = (parts: readonly string[]): Set<string> => {
    const line = new Set(parts.filter((part) => part.startsWith('field ')));
    for (const part of line) for (const from of sources[part] ?? []) if (from.startsWith('field ')) line.add(from);
    return line;
  };
  const worded = plan.instances.filter(({ definition }) => definition.recall ?? definition.describe);
  const shown = [
    ...plan.briefing.shown.map(({ field }) => ({ field, where: 'the persona shows' })),
    ...plan.fields
      .filter(({ owner }) => worded.some(({ name }) => name === owner))
      .map((field) => ({ field, where: `the mechanic "${field.owner}" can tell an agent its` })),
  ];
  for (const { item, field: real } of scoredItems) {
    if (!real) continue;
    const origins = lineOf([`field ${real.column}`]);
    const touches = (parts: readonly string[]) => [...lineOf(parts)].some((part) => origins.has(part));
    const refuse = (why: string) =>
      report.add([...item.path, 'real'], `"${item.name}" cannot be scored against "${real.name}": ${why}`);
    if (byRules) {
      if (touches(item.rule?.sources ?? [])) refuse('its rule reads that field, or one that gives it away.');
      continue;
    }
    const leak = shown.find(({ field }) => touches([`field ${field.column}`]));
    if (!leak) continue;
    const what = leak.field.column === real.column ? 'that field' : `"${leak.field.name}", which gives it away`;
    refuse(
      `${leak.where} ${what}, so the model would only copy it. Run the scenario without that, or score another item.`,
    );
  }
  report.close();
}
