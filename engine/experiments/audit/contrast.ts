import { extend } from '../../scenario/extends.js';
import { typed } from '../../scenario/params.js';
import type { Plan } from '../../scenario/plan.js';
import type { Mapping, Path, Pointer } from '../../scenario/source.js';
import { InputError } from '../../world/problems.js';
import { derived, seedsNamed, under } from '../campaign-design.js';
import { castModels } from '../casting.js';
import type { DerivedDesign, ReadDesign } from '../design.js';
import { isPartFor } from '../points.js';
import { prepare, type Prepared } from '../prepare.js';
import type { Design } from '../schema.js';
import type { SwitchboardOptions } from '../switchboard.js';
import type { Auditing, Change, Rerun } from './schema.js';
import { missedBy, usesModel, USUAL_VARIANTS } from './variants.js';

/** A sweep of the control and the treatment, or why there can be none. */
export type Planned = { name: string } & ({ design: DerivedDesign } | { reason: string });

/** What a change overrules, as names that two changes can be compared by. */
function reachOf({ set, with: sections, ...parts }: Change): string[] {
  const { llm = {}, minds, ...rest } = sections ?? {};
  return [
    ...Object.keys(set ?? {}).map((name) => `$${name}`),
    ...Object.keys({ ...parts, ...rest, ...(minds !== undefined && { mind: minds }) }),
    ...Object.keys(llm ?? {}).map((name) => `llm.${name}`),
  ];
}

/** A claim's two arms, as sweeps in the scenario's own world and in changed ones. */
export class Contrast {
  readonly claim: DerivedDesign;
  readonly prepared: Prepared;
  /** Of an arm in which a model decides, or else of the control. */
  readonly plan: Plan;
  private readonly base: Design;

  /** Throws an InputError if the claim cannot be run. */
  constructor(
    private readonly read: ReadDesign<Auditing>,
    private readonly options: SwitchboardOptions,
    /** Without `check`, it needs no model to be named. */
    private readonly casting = { check: true },
  ) {
    const { design, report } = read;
    const { scenario, set, mind, schedule, with: sections, ticks, seeds, branch } = design;
    const { control, treatment, vary, outcome } = design;
    if (!vary === !treatment || (vary && control))
      throw new InputError(
        'an audit needs one contrast: a `treatment` and perhaps a `control`, or --vary NAME=CONTROL,TREATMENT.',
      );
    const entry = typeof outcome === 'string' ? { final: outcome } : outcome;
    this.base = {
      ...{ scenario, set, mind, schedule, with: sections, ticks, seeds, branch, outcomes: { outcome: entry } },
      ...(vary ? { vary } : { arms: { control: control ?? {}, treatment: treatment! } }),
    };
    this.claim = this.designOf({});
    this.prepared = prepare(this.claim, {});
    const { layout, made } = this.prepared;
    if (layout.conditions.length !== 2)
      report.add(['vary'], "a claim compares two arms. Give one factor, with the control's value and the treatment's.");
    if (layout.seeds.length < 2)
      report.add(['seeds'], 'one seed gives no interval, so no check could hold. Give more.');
    report.close();
    castModels(this.prepared, options, casting);
    const plans = made.map((each) => each.scenario.plan);
    this.plan = plans.find(usesModel) ?? plans[0];
  }

  withOtherSeeds(): Planned {
    const seeds = seedsNamed('other', this.prepared.layout.seeds.length);
    return { name: 'other seeds', design: this.designOf({ seeds }) };
  }

  /** A fault in one of the user's variants throws. One in the audit's own is why that is not run. */
  variantsFor(check: Rerun): Planned[] {
    const { design, report } = this.read;
    const given = design.variants?.[check];
    const variants = given ?? USUAL_VARIANTS[check](this.plan, design);
    if (typeof variants === 'string') return [{ name: check, reason: variants }];
    if (Object.keys(variants).length === 0) return [{ name: check, reason: 'There is no variant to try.' }];
    return Object.entries(variants).map(([name, change]) => {
      const path = ['variants', check, name];
      const clash = reachOf(change).find((part) => this.contrasted().includes(part));
      const overruled = clash && `The contrast itself sets ${clash}.`;
      if (given && overruled) report.add(path, `${overruled} Change something else.`);
      report.close();
      if (overruled) return { name, reason: overruled };
      const changed = this.designOf(this.changed(change), (at) =>
        given && at[0] in change ? [...path, ...at] : undefined,
      );
      let prepared: Prepared;
      try {
        prepared = prepare(changed, {});
      } catch (error) {
        if (given || !(error instanceof InputError)) throw error;
        return { name, reason: `The scenario does not allow it: ${error.problems[0].message}` };
      }
      castModels(prepared, this.options, this.casting);
      const plan =
        prepared.made[this.prepared.made.findIndex(({ scenario }) => scenario.plan === this.plan)].scenario.plan;
      const modelsOf = ({ layout }: Prepared) => JSON.stringify(layout.conditions.map(({ models }) => models));
      const isIdle = essenceOf(prepared) === essenceOf(this.prepared) && modelsOf(prepared) === modelsOf(this.prepared);
      const reason = isIdle
        ? `"${name}" is what the claim has already.`
        : given
          ? undefined
          : missedBy(check, this.plan, plan);
      return reason ? { name, reason } : { name, design: changed };
    });
  }

  private contrasted(): string[] {
    const { control, treatment, vary = {} } = this.read.design;
    const isPart = isPartFor(this.plan.params);
    return [
      ...reachOf(control ?? {}),
      ...reachOf(treatment ?? {}),
      ...Object.keys(vary).map((name) => (isPart(name) ? name : `$${name}`)),
    ];
  }

  /** What is `set` becomes the params' defaults, since the change may leave one unused, and setting that is an error. */
  private changed({ set, with: sections, ...parts }: Change): Partial<Design> {
    const params = Object.entries(this.base.set ?? {}).map(([name, value]) => [
      name,
      typed(value, this.plan.params.find((param) => param.name === name)!.value),
    ]);
    const layers = [{ params: Object.fromEntries(params) as Mapping }, sections ?? {}].map((value) => ({
      ...this.read.source,
      value,
    }));
    const start = { value: this.base.with ?? {}, sources: [], origin: () => [this.read.source, []] as never };
    const schedule = parts.schedule ?? (sections?.schedule === undefined ? this.base.schedule : undefined);
    return { ...parts, set, schedule, with: layers.reduce(extend, start).value };
  }

  private designOf(more: Partial<Design>, place: (path: Path) => Path | undefined = () => undefined): DerivedDesign {
    const written = (path: Path): Path =>
      place(path) ?? (under(path, 'arms') || under(path, 'outcomes') ? path.slice(1) : path);
    const locate = (path: Path, pointer: Pointer) => this.read.report.locate(written(path), pointer);
    return derived(this.read, { ...this.base, ...more }, locate);
  }
}

/** All that decides a design's runs but its models, wherever each param's value comes from. */
const essenceOf = ({ layout, made }: Prepared): string =>
  JSON.stringify(
    made.map(({ scenario: { plan } }, at) => [
      Object.entries({ ...plan.study.document, params: null, name: null, description: null }).sort(([a], [b]) =>
        a < b ? -1 : 1,
      ),
      plan.params.map(({ value }) => value),
      layout.conditions[at].recipe.ticks,
    ]),
  );
