import type { Definition } from '../authoring/index.js';
import { claims } from './claims/index.js';
import { contagion } from './contagion.js';
import { deffuant } from './deffuant.js';
import { namingGame } from './naming-game.js';
import { needs } from './needs.js';
import { opinion } from './opinion.js';
import { routine } from './routine/index.js';
import { segregation } from './segregation.js';
import { town } from './town/index.js';

export const mechanics: Definition[] = [
  contagion,
  claims,
  opinion,
  deffuant,
  segregation,
  namingGame,
  town,
  needs,
  routine,
];
