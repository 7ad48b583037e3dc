/** The stated limits. Input past one of them is refused before memory is taken. */
export const limits = {
  agents: 20_000_000,
  /** Rows of one table that a mechanic declares. */
  rows: 100_000_000,
  /** Ties of one network. */
  ties: 200_000_000,
  cells: 100_000_000,
  /** Values in all the agents' columns together. */
  agentValues: 1_000_000_000,
  scenarioBytes: 2_000_000,
  dataFileBytes: 500_000_000,
  /** A file that a mechanic's setting names. Its text goes to every worker. */
  settingFileBytes: 20_000_000,
  /** A document that personas are extracted from, and the text of all of them together. */
  documentBytes: 50_000_000,
  documentPages: 1_000,
  documentCharacters: 1_000_000,
  columns: 1_000,
  yamlAliases: 100,
  nesting: 32,
  expressionLength: 2_000,
  /** A turn names its mechanics in the bits of one small integer. */
  mechanics: 30,
  kinds: 250,
  /** Groups that one metric may be split into. */
  groups: 1_000,
  actionsPerTurn: 16,
  happeningsPerTurn: 256,
  questionsPerTurn: 128,
  /** Turns of one agent in one tick. More is taken for a loop with no delay. */
  turnsPerTick: 10_000,
  callDepth: 1_000,
  ticks: 50_000_000,
  /** A sweep's arms, times the points of its grid, times the rows of its sample. */
  conditions: 20_000,
  sweepRuns: 1_000_000,
  /** How long one call into a user's module may spin in a loop. */
  loopSeconds: 10,
} as const;
