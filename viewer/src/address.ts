/** What the URL's hash holds, so that a view can be bookmarked and sent. */
export interface Address {
  run?: string;
  tick?: number;
  field?: string;
}

export function addressOf(url: string): Address {
  const params = new URLSearchParams(new URL(url).hash.slice(1));
  const tick = Number(params.get('tick'));
  return {
    run: params.get('run') ?? undefined,
    tick: Number.isInteger(tick) ? tick : undefined,
    field: params.get('field') ?? undefined,
  };
}

export function hashOf(address: Address): string {
  const entries = Object.entries(address).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}
