import { paramsOf } from '../../engine/server/wire.js';

/** What the URL's hash holds, so that a view can be bookmarked and sent. */
export interface Address {
  /** An empty one asks for the list of runs. */
  run?: string;
  tick?: number;
  agent?: number;
  field?: string;
  drawing?: string;
  panel?: string;
  /** The run to set beside it. */
  against?: string;
  /** A sweep in place of a run, and what its figure shows. */
  sweep?: string;
  figure?: string;
}

export function addressOf(url: string): Address {
  const params = new URLSearchParams(new URL(url).hash.slice(1));
  const text = (key: keyof Address) => params.get(key) ?? undefined;
  const whole = (key: keyof Address) => (/^\d+$/.test(text(key) ?? '') ? Number(text(key)) : undefined);
  return {
    ...{ run: text('run'), tick: whole('tick'), agent: whole('agent') },
    ...{ field: text('field'), drawing: text('drawing'), panel: text('panel'), against: text('against') },
    ...{ sweep: text('sweep'), figure: text('figure') },
  };
}

export const hashOf = (address: Address): string => `#${paramsOf({ ...address }).toString()}`;
