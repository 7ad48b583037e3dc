/** An entry of `uses` that asks the scenario for an exposure. */
export interface ExposureNeed<Type extends 'neighbours' | 'network' | 'grid' | 'plane'> {
  readonly role: 'exposure';
  readonly type: Type;
}

/** Whatever exposure the scenario has: a network, a grid, a plane, or else everyone. */
export const neighbours: ExposureNeed<'neighbours'> = { role: 'exposure', type: 'neighbours' };

/** A network whose ties the mechanic can make and cut. */
export const network: ExposureNeed<'network'> = { role: 'exposure', type: 'network' };

export const grid: ExposureNeed<'grid'> = { role: 'exposure', type: 'grid' };

export const plane: ExposureNeed<'plane'> = { role: 'exposure', type: 'plane' };
