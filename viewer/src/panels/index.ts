import type { Component } from 'svelte';
import type { Session } from '../run/session.svelte.js';
import About from './About.svelte';
import Metrics from './Metrics.svelte';

interface Panel {
  /** In the address. */
  id: string;
  title: string;
  component: Component<{ session: Session }>;
  /** Whether this run and this source have anything for it to show. By default they do. */
  applies?: (session: Session) => boolean;
}

/** The tabs of the side area, in order. */
export const PANELS: Panel[] = [
  { id: 'metrics', title: 'Metrics', component: Metrics, applies: ({ run }) => run.series.length > 0 },
  { id: 'about', title: 'About', component: About },
];
