import { range } from 'd3';
import type { Answer, Pack, Query, RunDetail, Topic } from '../../../engine/server/protocol.js';
import { calledBy } from '../format.js';
import { indexOf } from '../world/scene.js';

const PAGE = 80;

type Held = <Name extends Topic>(topic: Name, query: Query<Name>) => Answer<Name>;
export type Derivations = { [Name in Topic]?: (query: Query<Name>) => Answer<Name> };

/** The answers that an exported page works out from what it holds. So they can show nothing more than that. */
export function derivationsOf({ frames, values, log }: Pack, held: Held): Derivations {
  const run: RunDetail = held('detail', {});
  const idsAt = (tick: number) => frames[run.drawings[0].name][tick].ids;
  const valueOf = (field: string, tick: number, agent: number) =>
    values[field][tick][indexOf(idsAt(tick), agent)!] ?? NaN;
  return {
    frame: ({ tick, drawing, field }) => ({ ...frames[drawing][tick], values: values[field!]?.[tick] }),

    book: ({ mechanic, tick }) => held('book', { mechanic, tick }),

    life: ({ agent }) => ({
      ticks: run.sampled,
      tracks: run.fields.map(({ name }) => ({
        field: name,
        values: Float64Array.from(run.sampled, (tick) => valueOf(name, tick, agent)),
      })),
    }),

    agent({ tick, agent }) {
      const [ids, known] = [idsAt(tick), run.named ? held('names', { tick }) : []];
      const index = indexOf(ids, agent);
      const names = Object.fromEntries(known.flatMap((name, at) => (name === null ? [] : [[ids[at], name]])));
      const fields = run.fields.map((field) => {
        const stored = valueOf(field.name, tick, agent);
        const value = Number.isNaN(stored) ? null : field.type === 'category' ? field.labels[stored] : stored;
        return { name: field.name, description: field.description, owner: field.persona ? 'persona' : '', value };
      });
      const ties = run.drawings.flatMap((drawing) => {
        if (drawing.type !== 'network') return [];
        const { pairs } = held('ties', { tick, network: drawing.network });
        const tied = new Set(range(pairs.length).flatMap((end) => (pairs[end] === index ? ids[pairs[end ^ 1]] : [])));
        return {
          network: drawing.network,
          total: tied.size,
          others: [...tied].map((agent) => ({ agent, weight: null })),
        };
      });
      return { alive: index !== undefined, fields, ties, tables: [], names };
    },

    types: () => [...new Set(log.entries.map(({ type }) => type))].sort(),

    log({ tick, from = 0, text = '', type, agent, thread }) {
      const joined = new Set(
        log.entries.filter((each) => each.agent === agent || each.to === agent).map((each) => each.thread),
      );
      const found = log.entries.filter((entry) => {
        const words = [
          entry.type,
          entry.text,
          entry.agent !== null && calledBy(log.names, entry.agent),
          entry.details[0]?.value,
        ];
        return (
          entry.leadsTo >= tick &&
          entry.id >= from &&
          (thread === undefined || entry.thread === thread) &&
          (agent === undefined || (entry.thread !== undefined && joined.has(entry.thread))) &&
          [undefined, entry.type, entry.text && 'speech'].includes(type) &&
          words.filter(Boolean).join('\n').toLowerCase().includes(text.toLowerCase())
        );
      });
      const next = found.at(PAGE);
      return {
        entries: found.slice(0, PAGE),
        names: log.names,
        next: next ? { tick: next.leadsTo, from: next.id } : null,
      };
    },
  };
}
