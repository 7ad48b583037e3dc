import type { LiveServer, SeatAddress, serveLive as serveSeats } from './server/live/serve.js';
import type { exportPage as writePage, PageOptions } from './server/page.js';
import type { serveRuns as serve, Viewer, ViewerOptions } from './server/serve.js';

/** The public API: all that a scenario's module or a program may import. */
export * from './authoring/index.js';

export type { NamedAgent } from './analysis/agents.js';
export type { Consequences, TracedEvent } from './analysis/causes.js';
export { compareRuns, type AgentGap, type Comparison, type ComparisonSummary } from './analysis/compare.js';
export type { MetricGap } from './analysis/metric-gaps.js';
export type { Format } from './analysis/formats.js';
export type { RunInfo } from './analysis/info.js';
export type { Explanation, FamilyTree, Link, RunClaim, TreeNode } from './analysis/lineage.js';
export type { Output } from './analysis/output.js';
export { importPersonas, samplePersonas, type PersonaOptions, type Personas } from './analysis/personas.js';
export { savePolicy, type PolicySummary } from './analysis/policy.js';
export { openRun, type Rows, type Run, type TableOptions } from './analysis/run.js';
export type { Shared, ShareOptions } from './analysis/sharing/share.js';
export type { DayOfWriting } from './analysis/socialisation/days.js';
export type { ShuffledTest, Socialisation, SocialisationOptions } from './analysis/socialisation/socialisation.js';
export type { Cell } from './analysis/state.js';
export type { TableName } from './analysis/tables.js';
export type { Moments } from './analysis/ticks.js';
export type { AgentTurn, AgentTurns, Sight, TurnCall } from './analysis/turns.js';
export type { Unpacked } from './analysis/unpack.js';
export * from './experiments/index.js';
export { extractPersonas, type Extraction, type ExtractOptions } from './extraction/extract.js';
export type { Dropped, Entity, Relation } from './extraction/findings.js';
export type { Passage } from './extraction/passages.js';
export type { Findings } from './extraction/world.js';
export { checkScenario, type ScenarioSummary } from './conduct/check.js';
export type { RunOptions } from './conduct/options.js';
export { estimate, type Estimate, type EstimateOptions, type Forecast } from './conduct/estimate.js';
export { firstPrompt, type Prompt } from './conduct/rehearsal.js';
export type { ReplyCounts } from './master/replies.js';
export { RunError } from './master/failure.js';
export { fork, type ForkOptions } from './conduct/fork.js';
export { resume, type ResumeOptions } from './conduct/resume.js';
export type { GroupComparison, Marginal } from './master/sample.js';
export { simulate, type RunResult, type SimulateOptions, type TickReport } from './conduct/simulate.js';
export { growTrunk, type Trunk, type TrunkOptions } from './conduct/trunk.js';
export { verify, type Verdict, type VerifyOptions } from './conduct/verify.js';
export type { Mix } from './record/mix.js';
export type { LiveOptions, LiveRun } from './live/live-run.js';
export type { Seat } from './live/seat.js';
export { forkLive, resumeLive, simulateLive } from './live/start.js';
export type { Injection } from './record/format.js';
export type { Moment } from './record/moment.js';
export * from './mechanics/offered.js';
export type { Fidelity, FidelityNote } from './minds/stand-in/fidelity.js';
export { openCalls, type Asker, type Calls, type CallsOptions } from './models/calls.js';
export { ModelHalt } from './models/halt.js';
export type { Limits, ModelOptions, Price } from './models/options.js';
export { quote as quoteModel, type Quote } from './models/quote.js';
export {
  interview,
  interviewPrompt,
  type Exchange,
  type InterviewAnswer,
  type Interviewee,
  type InterviewOptions,
} from './questions/interview.js';
export type { Accuracy } from './questions/accuracy.js';
export type { Asked, AskingOptions } from './questions/asking.js';
export type { QuestionSource } from './questions/file.js';
export {
  labelTexts,
  type LabelFigure,
  type LabelOptions,
  type LabelResult,
  type TextLabel,
} from './questions/label.js';
export type { Figure } from './questions/summary.js';
export { survey, waveResults, type SurveyOptions, type SurveyResult, type WaveFigure } from './questions/survey.js';
export type { Answer as SurveyAnswer } from './record/waves.js';
export type { Spend } from './record/calls.js';
export { listScenarios, listSweeps, type ScenarioListing } from './scenario/catalogue.js';
export { initScenario, type InitOptions } from './scenario/init.js';
export { scenarioJsonSchema } from './scenario/json-schema.js';
export { loadScenario, type LoadOptions, type Scenario, type ScenarioSource } from './scenario/load.js';
export * from './reports/index.js';
export type { Problem } from './world/problems.js';

export type { LiveServer, PageOptions, SeatAddress, Viewer, ViewerOptions };

/** Writes one self-contained page that replays a small run with no server. */
export const exportPage: typeof writePage = async (...given) => (await import('./server/page.js')).exportPage(...given);

/** Serves the viewer, and these runs alone, on the loopback address. The server's packages load on first use. */
export const serveRuns: typeof serve = async (...given) => (await import('./server/serve.js')).serveRuns(...given);

/** Serves a live run's seats, and its operator's viewer, on the loopback address. */
export const serveLive: typeof serveSeats = async (...given) =>
  (await import('./server/live/serve.js')).serveLive(...given);
