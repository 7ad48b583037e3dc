import type { Definition } from '../authoring/index.js';
import { belief } from './belief.js';
import { claims } from './claims/index.js';
import { contagion } from './contagion.js';
import { convention } from './convention.js';
import { deffuant } from './deffuant.js';
import { feelings } from './feelings.js';
import { ledger } from './ledger/index.js';
import { namingGame } from './naming-game.js';
import { needs } from './needs.js';
import { objects } from './objects.js';
import { opinion } from './opinion.js';
import { platform } from './platform/index.js';
import { routine } from './routine/index.js';
import { segregation } from './segregation.js';
import { talk } from './talk/index.js';
import { town } from './town/index.js';
import { trades } from './trades.js';

export const mechanics: Definition[] = [
  contagion,
  claims,
  opinion,
  deffuant,
  segregation,
  namingGame,
  convention,
  belief,
  town,
  needs,
  routine,
  objects,
  feelings,
  talk,
  trades,
  platform,
  ledger,
];
