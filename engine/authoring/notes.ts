import type { Fields } from '../world/fields.js';

/**
 * A note's part in the life of a claim, by which `why` follows it. Such a note names the claim in the text `claim`.
 * - `origin`: the claim is made.
 * - `transmission`: an agent passes it on. The cause is that agent's adoption or exposure.
 * - `exposure`: it reaches an agent. The cause is a transmission, unless it comes from outside.
 * - `adoption`: an agent takes it up. The cause is the exposure that did it.
 * - `loss`: an agent gives it up.
 */
export const NOTE_ROLES = ['origin', 'transmission', 'exposure', 'adoption', 'loss'] as const;
export type NoteRole = (typeof NOTE_ROLES)[number];

/** A kind of note whose detail has a fixed shape, so that millions can be kept cheaply. */
export interface DeclaredNote {
  role?: NoteRole;
  /** Texts, flags, and integers of 0 or more. Any can be left out. `during` is the id of an event that carried this one. */
  detail: Fields;
}
