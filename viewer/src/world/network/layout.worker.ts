import { settle } from './forces.js';
import type { Graph, Point } from './graph.js';

export type LayoutReport = { type: 'progress'; share: number } | { type: 'settled'; points: Point[] };

const report = (message: LayoutReport) => self.postMessage(message);

self.onmessage = ({ data }: MessageEvent<Graph>) => {
  const steps = settle(data);
  let step = steps.next();
  for (; !step.done; step = steps.next()) report({ type: 'progress', share: step.value });
  report({ type: 'settled', points: step.value });
};
