/** The shapes of a scenario's sections. They serve the checks, the types and the JSON Schema for editors. */
export * from './schema/entries.js';
export * from './schema/events.js';
export * from './schema/exposure.js';
export * from './schema/metrics.js';
export * from './schema/outline.js';
export * from './schema/population.js';
export * from './schema/surveys.js';
export { IDENTIFIER } from './schema/values.js';
