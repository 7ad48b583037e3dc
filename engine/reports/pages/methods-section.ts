import { engineVersion } from '../../conduct/header.js';
import type { Header } from '../../record/format.js';
import type { Plan } from '../../scenario/plan.js';
import { messageOf } from '../../world/problems.js';
import type { Content } from '../markup.js';
import { aside, paragraphs, table, withoutFolders, code, type Section } from './blocks.js';
import { inputsOf, type Conditions } from './methods.js';
import { written } from './written.js';

/** The methods, or where the scenario cannot be compiled, the reason and the scenario as it is written. */
export async function methodsSection(
  { study, versions }: Pick<Header, 'study' | 'versions'>,
  conditions: Pick<Conditions, 'inputs'>,
  compile: () => Promise<Plan> | Plan,
  describe: (plan: Plan) => Promise<Content> | Content,
): Promise<Section> {
  let plan: Plan;
  try {
    plan = await compile();
  } catch (error) {
    const reason = paragraphs(
      `The methods cannot be generated, because ${withoutFolders(
        messageOf(error),
        conditions.inputs.map(({ file }) => file),
      )}`,
      'This is what the file holds of the scenario.',
    );
    const sections = Object.entries(study.document).map(([key, value]) => [code(key), written(value)]);
    const set = Object.keys(study.params).length > 0 ? [['Params set from outside', written(study.params)]] : [];
    return {
      title: 'Methods',
      content: [reason, table(['Section', 'As written'], [...sections, ...set]), inputsOf(conditions)],
    };
  }
  const caution =
    versions.populace !== engineVersion() &&
    aside(
      `Populace ${versions.populace} made these results, and ${engineVersion()} describes them here. Defaults and descriptions may have changed between the two.`,
    );
  return { title: 'Methods', content: [caution, await describe(plan)] };
}
