import type { Orders, RunDetail } from '../../../engine/server/protocol.js';
import type { Address } from '../address.js';
import type { Source } from '../source/source.js';
import { Playback } from '../timeline/playback.svelte.js';
import type { Highlight } from '../world/highlight.js';
import type { Operator } from './operator.svelte.js';
import { pairingOf } from './pairing.svelte.js';

/** All that the parts of a run's page share. A panel is given this, and may read and change any of it. Make one in a component. */
export class Session {
  readonly source: Source;
  readonly playback: Playback;
  /** On the page of a live run's operator. */
  readonly operator: Operator | undefined;
  /** The id of the selected agent. */
  selected = $state<number>();
  /** What the open panel wants to stand out in the world. */
  highlight = $state.raw<Highlight>();
  /** Names of what was chosen. Without a choice, each is the first on offer. */
  field = $state<string>();
  drawing = $state<string>();
  panel = $state<string>();
  /** What one panel has asked another to show. */
  focus = $state.raw<{ agent?: number; table?: string }>({});
  /** The id of the run that is set beside this one, and who stands out: those who differ in the coloured field, in any, or none. */
  against = $state<string>();
  marking = $state<'field' | 'any' | 'none'>('field');
  /** By agent. They were paid for, so they outlast their panel. */
  interviews = $state<Record<number, ({ tick: number; question: string } & Orders['interview']['result'])[]>>({});
  readonly pairing: ReturnType<typeof pairingOf>;

  readonly #run: () => RunDetail;

  constructor(source: Source, run: () => RunDetail, operator?: Operator) {
    this.source = source;
    this.operator = operator;
    this.#run = run;
    this.playback = new Playback(run);
    this.pairing = pairingOf(this);
  }

  open(panel: string, focus: Session['focus'] = {}) {
    Object.assign(this, { panel, focus });
  }

  /** Keeps `highlight` for as long as the calling component is there. */
  light(wanted: () => Highlight | undefined) {
    $effect(() => {
      this.highlight = wanted();
      return () => (this.highlight = undefined);
    });
  }

  /** It is replaced each time a run in progress has grown. */
  get run(): RunDetail {
    return this.#run();
  }

  /** The name of the field that the world is coloured by. */
  get coloured(): string | undefined {
    const { fields } = this.run;
    return (fields.find(({ name }) => name === this.field) ?? fields.at(0))?.name;
  }

  get address(): Address {
    const { run, playback, selected, field, drawing, panel, against } = this;
    return { run: run.id, tick: playback.tick, agent: selected, field, drawing, panel, against };
  }

  /** An address with no tick opens a run in progress at its newest. */
  go({ tick, agent, field, drawing, panel, against }: Address) {
    Object.assign(this, { selected: agent, field, drawing, panel, against });
    if (this.run.status !== 'running') this.playback.seek(tick ?? 0);
    else if (tick === undefined) this.playback.follow();
    else this.playback.meet(tick);
  }
}
