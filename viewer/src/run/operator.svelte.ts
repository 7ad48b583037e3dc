import type { LiveOrder, LiveState } from '../../../engine/server/protocol.js';
import { Latest } from '../source/latest.svelte.js';
import { exchange } from '../source/server.js';

/** How a live run stands, kept up to date, and the way to steer it. Make one in a component. */
export class Operator extends Latest<true, LiveState> {
  constructor() {
    super(
      () => true,
      () => exchange('live'),
    );
    this.poll(500, () => this.value?.status !== 'ended');
  }

  async send(order: LiveOrder) {
    this.value = await exchange('live', order);
  }
}
