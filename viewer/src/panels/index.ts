import type { Component } from 'svelte';
import type { Boards, Topic } from '../../../engine/server/protocol.js';
import type { Session } from '../run/session.svelte.js';
import About from './About.svelte';
import Agent from './agent/Agent.svelte';
import Assembly from './boards/Assembly.svelte';
import Market from './boards/Market.svelte';
import Platform from './boards/Platform.svelte';
import Scene from './boards/Scene.svelte';
import TaskBoard from './boards/TaskBoard.svelte';
import Claims from './claims/Claims.svelte';
import Compare from './compare/Compare.svelte';
import Events from './events/Events.svelte';
import Live from './Live.svelte';
import Metrics from './Metrics.svelte';
import Mix from './minds/Mix.svelte';
import Models from './Models.svelte';
import Tables from './Tables.svelte';

interface Tab {
  /** In the address. */
  id: string;
  title: string;
  /** A topic that it cannot do without. Where an export lacks that, the tab says so. */
  needs?: Topic;
}

interface PlainPanel extends Tab {
  component: Component<{ session: Session }>;
  /** Whether this run and this source have anything for it to show. By default they do. */
  applies?: (session: Session) => boolean;
}

/** It shows one at a time of the mechanics whose `display` has a key. */
export type BoardPanel = {
  [Key in keyof Boards]: Tab & { board: Key; component: Component<{ session: Session; board: Boards[Key][number] }> };
}[keyof Boards];

/** The tabs of the side area, in order. */
const PANELS: (PlainPanel | BoardPanel)[] = [
  { id: 'live', title: 'Live', component: Live, applies: ({ operator }) => operator !== undefined },
  { id: 'metrics', title: 'Metrics', component: Metrics, applies: ({ run }) => run.series.length > 0 },
  { id: 'agent', title: 'Agent', component: Agent },
  { id: 'events', title: 'Events', component: Events },
  { id: 'posts', title: 'Posts', component: Platform, board: 'posts', needs: 'posts' },
  { id: 'market', title: 'Market', component: Market, board: 'market' },
  { id: 'scenes', title: 'Scenes', component: Scene, board: 'transcript', needs: 'transcript' },
  { id: 'ballots', title: 'Ballots', component: Assembly, board: 'ballots', needs: 'ballots' },
  { id: 'tasks', title: 'Tasks', component: TaskBoard, board: 'tasks', needs: 'tasks' },
  { id: 'claims', title: 'Claims', component: Claims, applies: ({ run }) => run.claims },
  { id: 'compare', title: 'Compare', component: Compare, applies: ({ source }) => source.offers('gap') },
  { id: 'tables', title: 'Tables', component: Tables, applies: ({ run }) => run.tables.length > 0 },
  { id: 'minds', title: 'Minds', component: Mix, applies: ({ run }) => run.mixed },
  { id: 'models', title: 'Models', component: Models, applies: ({ run }) => run.asks },
  { id: 'about', title: 'About', component: About },
];

export const panelsOf = (session: Session) =>
  PANELS.filter((panel) =>
    'board' in panel ? session.run.boards[panel.board].length > 0 : (panel.applies?.(session) ?? true),
  );
