import { isDeepStrictEqual } from 'node:util';

import { emptyVocabulary } from '../expressions/vocabulary.js';
import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';
import { applyParams } from './params.js';
import { planBriefing, planVoice } from './plan-briefing.js';
import { planClock } from './plan-clock.js';
import { planExposures } from './plan-exposure.js';
import { faultMetrics } from './plan-faults.js';
import { planInstances } from './plan-instances.js';
import { planInterventions } from './plan-interventions.js';
import { plainNames, planMetrics } from './plan-metrics.js';
import { planPopulation } from './plan-population.js';
import { checkPublic } from './plan-public.js';
import { planSurveys } from './plan-questionnaire.js';
import { checkUsage } from './plan-verbs.js';
import type { Plan, Planning } from './plan.js';
import { Report } from './report.js';
import * as schema from './schema.js';
import type { Inputs, Study } from './study.js';

/** Checks a study and compiles it. Throws one InputError with everything that is wrong. */
export function compile(study: Study, locate: Report['locate'] = (path) => path.join('.'), inputs?: Inputs): Plan {
  const report = new Report(locate);
  const { document: given, params, values } = applyParams(study.document, study.params, report);
  const document = report.parse(schema.outline, given, []) ?? {};
  // A misspelt section is reported as that, and not as a missing one as well.
  const misspelt = (section: string) =>
    report.problems.some(({ message }) => message.endsWith(`Did you mean "${section}"?`));
  report.namesLost = report.problems.length > 0 && Object.keys(given).some((key) => !(key in document));
  for (const section of ['population', 'schedule'].filter(misspelt)) report.explained.add(locate([section], 0));

  const vocabulary: Planning['vocabulary'] = emptyVocabulary(values);
  const planning = { study, inputs, report, vocabulary };
  const { calendar, end } = planClock(report, document.clock);
  const population = planPopulation(planning, document.population);
  const exposures = planExposures(planning, document, population, calendar);
  const [only, ...others] = vocabulary.exposures.values();
  vocabulary.exposures.set('everyone', { everyone: vocabulary.people });
  if (others.length === 0) vocabulary.exposures.set('neighbours', only ?? { everyone: vocabulary.people });
  const { given: llm, voice } = planVoice(planning, document.llm ?? {});
  const instances = planInstances(planning, document, llm);
  const briefing = planBriefing(planning, document, voice, instances);
  const metrics = planMetrics(
    planning,
    document.metrics ?? {},
    instances,
    exposures.networks,
    faultMetrics(document.events, instances),
  );
  const soFar = { calendar, params, population, ...exposures, instances, briefing, metrics };
  const interventions = planInterventions(planning, document.events ?? [], soFar);
  const surveys = planSurveys(planning, document.surveys ?? {}, calendar);
  const source = String(document.stop ?? '');
  const whole = { ...vocabulary, metrics: plainNames(metrics) };
  const stop = source ? report.expression(['stop'], source, whole, { wants: 'flag', eachTick: true }) : undefined;

  const { fields, kinds, people, reads } = vocabulary;
  const plan: Plan = {
    ...{ ...soFar, study, end, stop: stop && { ...stop, source }, fields, kinds, people, reads, interventions },
    ...{ surveys, vocabulary },
    public: document.public ?? [],
    changed: changing(study, locate),
  };
  checkUsage(report, plan);
  checkWhole(plan, report);
  checkPublic(plan, report);
  if (inputs && report.problems.length === 0) checkChanges(plan, report);
  report.close();
  return plan;
}

/** A sweep's runs make the same changes, seed after seed. The last is held weakly, or a run would keep all its plans. */
function changing(study: Study, locate: Report['locate']): Plan['changed'] {
  let last: { entries: unknown; plan: WeakRef<Plan> } | undefined;
  return (change) => {
    const [params, changes] = [
      { ...study.params, ...change.params },
      { ...study.changes, ...change.changes },
    ];
    const entries = [Object.entries(params), Object.entries(changes)];
    const known = isDeepStrictEqual(last?.entries, entries) ? last!.plan.deref() : undefined;
    const plan = known ?? compile({ ...study, params, changes }, locate);
    last = { entries, plan: new WeakRef(plan) };
    return plan;
  };
}

function checkWhole({ instances, calendar, population, fields }: Plan, report: Report): void {
  for (const { definition, path } of instances) {
    const { name, longestStep } = definition;
    if (longestStep !== undefined && !(calendar.timed && calendar.step <= longestStep)) {
      report.add(
        path,
        `"${name}" needs a clock whose step is ${longestStep / 60}m or less. Set clock: { step: ${longestStep / 60}m }.`,
        'key',
      );
    }
  }
  const stages = instances.filter(({ role }) => role === 'schedule');
  for (const { role, name, kinds, path, definition } of report.problems.length === 0 ? instances : []) {
    const reached = stages.some(
      (stage) => (stage.mechanics?.includes(name) ?? true) && stage.kinds.some((kind) => kinds.includes(kind)),
    );
    if (
      role === 'mechanic' &&
      (definition.observe ?? definition.rule) &&
      !reached &&
      definition.callDepth === undefined
    ) {
      report.add(
        path,
        `no stage of the schedule gives "${name}" a turn. Check the stages' \`kind\` and \`mechanics\`.`,
        'key',
      );
    }
  }
  const minds = instances.filter(({ role }) => role === 'mind');
  const general = minds.findIndex(({ where }) => !where);
  if (general >= 0 && general < minds.length - 1 && report.problems.length === 0) {
    report.add(
      minds[general + 1].path,
      'nobody gets this mind, because the one above it has no `where`. Put that one last.',
    );
  }
  const agents = population.reduce((sum, { count }) => sum + count, 0);
  const values = agents * fields.reduce((sum, { field }) => sum + (field.length ?? 1), 0);
  if (values > limits.agentValues && agents <= limits.agents) {
    report.add(
      ['population'],
      `these agents' fields hold ${counted(values)} values, over the limit of ${counted(limits.agentValues)}.`,
    );
  }
}

/** What a world's columns and records depend on. It has to stay the same through a run. */
const structureOf = ({ instances, metrics }: Plan): string =>
  JSON.stringify([
    instances.map(({ definition: { fields, tables, globals, actions, happenings, messages } }) => [
      fields,
      tables,
      globals,
      actions,
      happenings,
      messages,
    ]),
    metrics.map(({ name }) => name),
  ]);

/** As `compile`, for a study whose files are read already but whose events are new, and so have their changes tried. */
export function recompile(study: Study, locate: Report['locate']): Plan {
  const plan = compile(study, locate);
  const report = new Report(locate);
  checkChanges(plan, report);
  report.close();
  return plan;
}

/** Tries each intervention's change now, so that a bad value cannot end a run halfway. */
function checkChanges(plan: Plan, report: Report): void {
  for (const { change, path } of plan.interventions)
    for (const message of change ? faultsOfChange(plan, change) : []) report.add([...path, 'change'], message);
}

/** Why a running world could not take a change. */
export function faultsOfChange(plan: Plan, change: Parameters<Plan['changed']>[0]): string[] {
  try {
    const fits = structureOf(plan.changed(change)) === structureOf(plan);
    return fits ? [] : ['this would change the fields or the actions in mid-run.'];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems.map(({ message }) => message);
  }
}
