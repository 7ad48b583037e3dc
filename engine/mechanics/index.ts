import type { Definition } from '../authoring/index.js';
import { claims } from './claims/index.js';
import { contagion } from './contagion.js';
import { deffuant } from './deffuant.js';
import { namingGame } from './naming-game.js';
import { opinion } from './opinion.js';
import { segregation } from './segregation.js';

export const mechanics: Definition[] = [contagion, claims, opinion, deffuant, segregation, namingGame];
