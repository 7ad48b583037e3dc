import type { FieldListing, Frame, RunDetail, Ties } from '../../../engine/server/protocol.js';
import { fetchFrame, fetchTies, messageOf } from '../api.js';
import { latestOnly } from '../latestOnly.js';

/** A frame with the field and ties that belong to it, so that it is never drawn with those of another. */
export interface Scene {
  frame: Frame;
  field: FieldListing | undefined;
  ties: Ties | undefined;
}

type Request = { tick: number; field: FieldListing | undefined };

/** Keeps one scene, as near to the one last asked for as the server's speed allows. */
export class Feed {
  scene = $state.raw<Scene>();
  failure = $state<string>();

  readonly #run: RunDetail;
  readonly #load = latestOnly((request: Request) => this.#fetch(request));
  #wanted: Request | undefined;

  constructor(run: RunDetail) {
    this.#run = run;
  }

  request(tick: number, field: FieldListing | undefined) {
    this.#wanted = { tick, field };
    this.#load(this.#wanted);
  }

  close() {
    this.#wanted = undefined;
  }

  async #fetch({ tick, field }: Request) {
    // A tick that has been overtaken is still shown: otherwise a slow server would show nothing during playback.
    const stale = () => !this.#wanted || this.#wanted.field !== field;
    if (stale()) return;
    try {
      const frame = await fetchFrame(this.#run.id, tick, field?.name);
      if (stale()) return;
      const ties = await this.#tiesOf(frame);
      if (stale()) return;
      this.scene = { frame, field, ties };
      this.failure = undefined;
    } catch (error) {
      if (!stale()) this.failure = messageOf(error);
    }
  }

  async #tiesOf(frame: Frame): Promise<Ties | undefined> {
    if (this.#run.space.type !== 'network') return undefined;
    if (this.scene?.frame.tiesVersion === frame.tiesVersion) return this.scene.ties;
    return fetchTies(this.#run.id, frame.tick);
  }
}
