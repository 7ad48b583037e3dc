import { defineMechanic, integer, neighbours, number, z, type Agent, type Group } from '../authoring/index.js';
import { countClusters, opinionField, opinionSettings, ownView } from './opinions.js';

/** From this size on, a well-mixed batch is faster with one sort than with a scan for each agent. */
const WORTH_SORTING = 1_000;

export const opinion = defineMechanic({
  name: 'opinion',
  description: 'Hegselmann–Krause: each agent moves to the mean of the views that are close to its own.',
  settings: z.strictObject(opinionSettings),
  uses: { neighbours },
  fields: { opinion: opinionField },
  start({ me, random }) {
    me.opinion = random.next();
  },
  index: ({ agents }) => new SortedViews(agents),
  sees: { mine: number(), heard: integer(), close: integer(), closeMean: number() },
  observe(context) {
    const { me, neighbours, settings, batch } = context;
    const others = neighbours.of(me);
    const mine = me.opinion;
    const { confidence } = settings;
    let close = 0;
    let sum = mine;
    if (others.size >= WORTH_SORTING && batch.size >= WORTH_SORTING && neighbours.isEveryone) {
      ({ close, sum } = context.index().closeTo(mine, confidence));
    } else {
      for (let index = 0; index < others.size; index++) {
        const view = others.at(index).opinion;
        // Without a branch, which would be mispredicted about half of the time.
        const counts = +(Math.abs(view - mine) <= confidence);
        close += counts;
        sum += counts * view;
      }
    }
    return { mine, heard: others.size, close, closeMean: Math.min(1, sum / (close + 1)) };
  },
  describe: ({ mine, heard, close, closeMean }, { settings }) =>
    `${ownView(settings.topic, mine)} Of the ${heard} people you hear, ${close} have a view close to yours. ` +
    `The mean of those views and your own is ${closeMean.toFixed(2)}.`,
  actions: {
    adopt: {
      description: 'Take a new view.',
      takes: { opinion: opinionField },
      independent: true,
      resolve({ me }, { opinion }) {
        me.opinion = opinion;
      },
    },
  },
  rule({ seen, act }) {
    if (seen.closeMean !== seen.mine) act.adopt({ opinion: seen.closeMean });
  },
  metrics: { clusters: ({ agents }) => countClusters(agents) },
});

/** Everyone's views in order, with running sums. */
class SortedViews {
  private readonly views: Float64Array;
  private readonly sums: Float64Array;

  constructor(agents: Group<Agent & { opinion: number }>) {
    this.views = new Float64Array(agents.map(({ opinion }) => opinion)).sort();
    this.sums = new Float64Array(agents.size + 1);
    this.views.forEach((view, index) => (this.sums[index + 1] = this.sums[index] + view));
  }

  /** How many others are close to a view that is among these, and the sum of their views with that one. */
  closeTo(mine: number, confidence: number): { close: number; sum: number } {
    const from = this.firstWhere((view) => mine - view <= confidence);
    const to = this.firstWhere((view) => view - mine > confidence);
    return { close: to - from - 1, sum: this.sums[to] - this.sums[from] };
  }

  private firstWhere(holds: (view: number) => boolean): number {
    let low = 0;
    for (let high = this.views.length; low < high;) {
      const middle = (low + high) >> 1;
      if (holds(this.views[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
