import type { Header } from '../record/format.js';
import { changedParams, standingOf, type Standing } from '../scenario/validation.js';

/** What a run's world was validated against, and how the run departs from that world. */
export const standingOfRun = ({ study, parent, shareable }: Header): Standing =>
  standingOf(study.document, [
    ...changedParams(study),
    ...(parent ? ['the events of a fork'] : []),
    ...(shareable ? ['perhaps params, of which a shareable copy keeps no record'] : []),
  ]);
