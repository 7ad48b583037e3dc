import type { SettingValue } from '../authoring/live-settings.js';
import { faultsOfChange } from '../scenario/compile.js';
import { liveSetting } from '../scenario/live-settings.js';
import type { Plan } from '../scenario/plan.js';
import { shown } from '../world/fields.js';
import { reject, type Rejection } from '../world/rejection.js';
import type { Journal } from './journal.js';

/** The changes of settings that mechanics have asked for in this tick. None is left when it closes, so they are no state. */
export class Changes {
  private asked: { by: string; name: string; value: SettingValue; cause: number }[] = [];

  /** Tries a value against the setting's schema, and then the whole scenario with it and the changes before it. */
  refusal(plan: Plan, name: string, value: SettingValue): Rejection | undefined {
    const { fault, schema } = liveSetting(plan.instances, name);
    if (fault) return reject(fault);
    const [problem] =
      schema!.safeParse(value).error?.issues.map(({ message }) => message) ??
      faultsOfChange(plan, { params: {}, changes: { ...this.values, [name]: value } });
    return problem === undefined ? undefined : reject(`${name} cannot be ${shown(value)}. ${problem}`);
  }

  ask(plan: Plan, change: Changes['asked'][number]): Rejection | undefined {
    const refused = this.refusal(plan, change.name, change.value);
    if (!refused) this.asked.push(change);
    return refused;
  }

  /** Records them, and gives the plan that has them, if there are any. */
  enact(plan: Plan, journal: Journal): Plan | undefined {
    if (this.asked.length === 0) return undefined;
    const changes = this.values;
    for (const { by, name, value, cause } of this.asked.splice(0))
      journal.note(`${by}.setting-changed`, { cause, detail: { change: { [name]: value } } });
    return plan.changed({ params: {}, changes });
  }

  private get values(): Record<string, SettingValue> {
    return Object.fromEntries(this.asked.map(({ name, value }) => [name, value]));
  }
}
