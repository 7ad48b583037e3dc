import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import { Redis, type RedisOptions } from 'ioredis';

import { InputError, messageOf } from '../../world/problems.js';
import { troubleWith, type Address } from './address.js';
import { PREFIX, type Request } from './protocol.js';

/** Tests shorten it, so as not to wait seconds for each death to be noticed. */
const beatMs = (): number => Number(process.env.POPULACE_QUEUE_BEAT_MS) || 1_000;
const CONNECT_MS = 8_000;
/** A peer is gone after a few silent beats if the server has lost it too, and only much later if it may just be busy. */
const SILENCE = { beats: 3, ms: 30_000 };
/** A request is sent again after one beat, and then ever more rarely, up to this. */
const LONGEST_WAIT = 8;

type Side = 'sweeps' | 'workers';
type Message<State> = { from: string } & (
  | { type: 'state'; state: State }
  | { type: 'leaving' }
  | { type: 'request'; id: number; request: Request }
  | { type: 'reply'; id: number; value?: unknown; refusal?: string }
);

/** A sweep or a worker, as its line sees it. */
export interface Party<Own, Other> {
  state(): Own;
  heard(peer: string, state: Other): void;
  /** The peer said goodbye, or else `died`. */
  lost(peer: string, died: boolean): void;
  /** It can be given the same request twice. */
  answer?(peer: string, request: Request): unknown;
  beat?(): Promise<void>;
  notice?(message: string): void;
}

interface Pending {
  peer: string;
  request: Request;
  beats: number;
  settle(reply: { value?: unknown; refusal?: string }): void;
}

/** Waits for work on a server that may be down, but not for long. */
export const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work.catch(() => undefined), sleep(2_000, undefined, { ref: false })]);

/**
 * Messages between sweeps and workers, over the server's channels. Any message can be lost, so each party repeats its
 * whole state at every beat, and each request until it has a reply. Time without a server is not counted against anyone.
 */
export class Line<Own, Other> {
  readonly id = randomUUID();
  private readonly speaker: Redis;
  private readonly listener: Redis;
  private readonly others: Side;
  private readonly clients: Redis[] = [];
  /** The beats since each peer was last heard. */
  private readonly silence = new Map<string, number>();
  private readonly pending = new Map<number, Pending>();
  private readonly answering = new Set<string>();
  private sent = 0;
  private timer: NodeJS.Timeout | undefined;
  private trouble: string | undefined;

  constructor(
    readonly address: Address,
    private readonly side: Side,
    private readonly party: Party<Own, Other>,
  ) {
    this.others = side === 'sweeps' ? 'workers' : 'sweeps';
    this.speaker = this.client({ lazyConnect: true, enableOfflineQueue: false });
    this.listener = this.client({ lazyConnect: true });
    this.listener.on('message', (_, text: string) => this.receive(text));
  }

  /** A connection that comes back by itself, and ends with the line. */
  client(options: RedisOptions = {}): Redis {
    const client = new Redis({
      ...this.address.options,
      ...{ maxRetriesPerRequest: null, retryStrategy: () => beatMs() / 2, keepAlive: 10_000 },
      ...{ disconnectTimeout: 100, ...options },
    });
    this.clients.push(client.on('error', (error) => this.complain(error)));
    // BullMQ makes a copy to block on, which it does not end while the server is down.
    client.duplicate = (more?: RedisOptions) => this.client(more);
    return client;
  }

  /** Throws an InputError if the server cannot be used. */
  async open(): Promise<void> {
    try {
      await new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error('no reply')), CONNECT_MS).unref();
        this.speaker.once('error', reject);
        const channels = [this.channel(this.id), this.channel(this.side)];
        this.speaker
          .connect()
          .then(() => this.listener.subscribe(...channels))
          .then(resolve, reject);
      });
    } catch (error) {
      this.disconnect();
      throw new InputError(troubleWith(this.address, error));
    }
    const next = (): void => {
      this.timer = setTimeout(() => {
        void this.beat()
          .catch((error: unknown) => this.complain(error))
          .finally(() => this.timer && next());
      }, beatMs());
    };
    next();
    this.announce();
  }

  /** Says what is wrong with the server, once for each time that it goes wrong. */
  complain(error: unknown): void {
    if (!this.timer || this.trouble !== undefined) return;
    this.trouble = troubleWith(this.address, error);
    this.party.notice?.(`${this.trouble} Waiting for it; no finished work is lost.`);
  }

  announce(): void {
    void this.send(this.others, { type: 'state', from: this.id, state: this.party.state() });
  }

  private async isListening(peer: string): Promise<boolean> {
    const [, count] = await this.speaker.pubsub('NUMSUB', this.channel(peer));
    return Number(count) > 0;
  }

  /** Rejects if the peer refuses, or the signal stops it. */
  request<Value>(peer: string, request: Request, signal: AbortSignal): Promise<Value> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const id = this.sent++;
      const abort = () => settle({ refusal: messageOf(signal.reason) });
      const settle: Pending['settle'] = ({ value, refusal }) => {
        this.pending.delete(id);
        signal.removeEventListener('abort', abort);
        if (refusal === undefined) resolve(value as Value);
        else reject(new Error(refusal));
      };
      signal.addEventListener('abort', abort);
      this.pending.set(id, { peer, request, beats: 0, settle });
      if (!this.silence.has(peer)) this.silence.set(peer, 0);
      void this.send(peer, { type: 'request', from: this.id, id, request });
    });
  }

  /** If no sweep is left, deletes all that sweeps have stored. One that starts meanwhile replaces its tickets. */
  async tidy(): Promise<void> {
    while (!(await this.isListening('sweeps'))) {
      const pages = (await this.speaker.scanStream({ match: `${PREFIX}:*`, count: 1_000 }).toArray()) as string[][];
      if (pages.flat().length === 0) return;
      // A worker that draws a ticket meanwhile adds a lock, so look again afterwards.
      await this.speaker.del(pages.flat());
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const leave = async () => {
      await this.send(this.others, { type: 'leaving', from: this.id });
      await this.listener.unsubscribe();
      await this.tidy();
    };
    if (this.isUp) await briefly(leave());
    this.disconnect();
  }

  get isUp(): boolean {
    return this.speaker.status === 'ready' && this.listener.status === 'ready';
  }

  private disconnect(): void {
    for (const client of this.clients) client.disconnect();
  }

  /** Channels are shared by all of a server's databases. */
  private channel(name: string): string {
    return `${PREFIX}:${this.address.options.db}:${name}`;
  }

  private async send(to: string, message: Message<Own>): Promise<void> {
    if (this.speaker.status !== 'ready') return;
    await this.speaker.publish(this.channel(to), JSON.stringify(message)).catch((error) => this.complain(error));
  }

  private async beat(): Promise<void> {
    if (!this.isUp) return;
    this.announce();
    for (const [id, waiting] of this.pending) {
      const beats = waiting.beats++;
      if (beats > 0 && ((beats & (beats - 1)) === 0 || beats % LONGEST_WAIT === 0))
        void this.send(waiting.peer, { type: 'request', from: this.id, id, request: waiting.request });
    }
    for (const [peer, beats] of this.silence) {
      this.silence.set(peer, beats + 1);
      if (beats * beatMs() >= SILENCE.ms || (beats >= SILENCE.beats && !(await this.isListening(peer))))
        this.forget(peer, true);
    }
    await this.party.beat?.();
    if (this.trouble !== undefined && this.isUp) {
      this.party.notice?.('The queue server is back.');
      this.trouble = undefined;
    }
  }

  private forget(peer: string, died: boolean): void {
    this.silence.delete(peer);
    this.party.lost(peer, died);
  }

  private receive(text: string): void {
    try {
      const message = JSON.parse(text) as Message<Other>;
      const { from } = message;
      const isNew = !this.silence.has(from);
      this.silence.set(from, 0);
      if (message.type === 'state') this.party.heard(from, message.state);
      else if (message.type === 'leaving') this.forget(from, false);
      else if (message.type === 'reply') this.pending.get(message.id)?.settle(message);
      else void this.reply(from, message.id, message.request);
      if (isNew && message.type === 'state')
        void this.send(from, { type: 'state', from: this.id, state: this.party.state() });
    } catch {
      // Another version of Populace may say things that this one cannot read. They are not meant for it.
    }
  }

  private async reply(peer: string, id: number, request: Request): Promise<void> {
    const key = `${peer} ${id}`;
    if (this.answering.has(key)) return;
    this.answering.add(key);
    const reply = await new Promise((resolve) => resolve(this.party.answer?.(peer, request))).then(
      (value) => ({ value }),
      (error: unknown) => ({ refusal: messageOf(error) }),
    );
    this.answering.delete(key);
    await this.send(peer, { type: 'reply', from: this.id, id, ...reply });
  }
}
