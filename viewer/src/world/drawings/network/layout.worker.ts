import { settle } from './forces.js';
import type { Graph } from './graph.js';

self.onmessage = ({ data }: MessageEvent<Graph>) => {
  for (const positions of settle(data)) self.postMessage(positions);
  self.postMessage('settled');
};
