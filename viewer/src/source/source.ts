import type { Answer, Catalogue, Query, Topic } from '../../../engine/server/protocol.js';

/** Where the page gets its data: from the server, or from within a one-page export. */
export interface Source {
  /** Whether a server stands behind it, so that runs can appear and grow. */
  readonly live: boolean;
  runs(): Promise<Catalogue>;
  /** Whether a topic can be read at all. An export holds only some. */
  offers(topic: Topic): boolean;
  read<Name extends Topic>(run: string, topic: Name, query: Query<Name>): Promise<Answer<Name>>;
  /** Posts to a route under `api/` that writes or spends. An export has none. */
  send?<Result>(path: string, body: object): Promise<Result>;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
