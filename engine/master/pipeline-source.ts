import type { Instance } from '../scenario/plan.js';
import { literal } from '../world/generate.js';
import { limits } from '../world/limits.js';
import { ENGINE_EVENTS } from './journal.js';
import { argumentSource, type Outcome } from './outcomes.js';

/**
 * The source of a plan's turn: observe, decide, resolve. It is written out for each plan so that every call site
 * meets one function, which V8 can then inline, along with the handles and arguments that it makes.
 * `Wiring` in pipeline.ts lists what it is given, and `Pipeline` what it returns.
 */
export function pipelineSource(
  instances: readonly Instance[],
  outcomes: readonly Outcome[],
  stride: number,
  thinks: boolean,
): string {
  const acting = instances.flatMap((instance, n) => (takesTurns(instance) ? [{ ...instance.definition, n }] : []));
  const each = (source: (part: (typeof acting)[number]) => string, separator = '\n') =>
    acting.map(source).join(separator);
  return `return (wiring) => {
    const { world, journal, intents, batch, masks, parts, outcomes, contexts, faults, hooks, rejections } = wiring;
    const { focus, arena, clock, turns } = world, { ids, kinds } = world.agents, NOTHING = {};
    ${instances.map((_, n) => partSource(n, outcomes, stride)).join('\n')}
    ${outcomes.map((outcome, k) => resolveSource(outcome, k, stride)).join('\n')}
    ${each(
      ({ n, rule, actions }) => `
      const observing${n} = hooks.observing(${n}, happen${n}), random${n} = hooks.ruleRandom(${n});
      const { observe: observe${n}, rule: rule${n} } = parts[${n}].instance.definition;
      function follow${n}(seen) {
        ${Object.values(actions).some(({ available }) => available) ? `seen${n} = seen;` : ''}
        ${rule ? `rule${n}({ me: me${n}, seen, settings: settings${n}, random: random${n}, act: act${n} });` : ''}
      }`,
    )}

    function turn(row, mask) {
      focus.enter(row);
      arena.used = arena.floor;
      mask &= masks[kinds.values[row]];
      const start = intents.count;
      if (start > intents.room) intents.grow();
      intents.ceiling = start + ${limits.happeningsPerTurn};
      ${each(({ n, observe }) => `let saw${n}; if (mask & ${1 << n}) { me${n}.row = row; saw${n} = ${observe ? `observe${n}(observing${n})` : 'NOTHING'}; }`)}
      intents.ceiling = intents.count + ${limits.actionsPerTurn};
      ${thinks ? `${each(({ n }) => `seen${n} = saw${n};`)} if (hooks.think(row, start, { ${each(({ n }) => `${n}: saw${n}`, ', ')} })) return;` : ''}
      ${each(({ n }) => `if (saw${n} !== undefined) follow${n}(saw${n});`)}
    }

    function resolveOne(columns, index, row) {
      const code = columns.heads[2 * index + 1];
      journal.current = journal.next++;
      let result;
      switch (code < 0 ? ~code : code) {
        ${outcomes.map((_, k) => `case ${k}: result = resolve${k}(columns, index, row, code); break;`).join('\n')}
      }
      if (result !== undefined) hooks.concluded(row, code < 0 ? ~code : code, result);
    }

    function countTurn(row, base) {
      const counts = turns.values, count = (counts[row] > base ? counts[row] : base) + 1;
      counts[row] = count;
      if (count - base > ${limits.turnsPerTick}) hooks.looping(row);
    }

    return {
      acts: [${instances.map((_, n) => `act${n}`).join(', ')}],
      follows: { ${each(({ n }) => `${n}: follow${n}`, ', ')} },
      turn,
      countTurns(rows, base) {
        let living = 0;
        for (let at = 0; at < rows.length; at++) if (kinds.values[rows[at]] !== 0) { countTurn(rows[at], base); living++; }
        return living;
      },
      decide(rows, from, to, mask, progress) {
        for (let at = from; at < to; at++) turn((progress[0] = rows[at]), mask);
      },
      resolve(columns, from, to) {
        for (let index = from; index < to; index++) {
          const row = columns.heads[2 * index];
          if (row !== focus.row) focus.enter(row);
          arena.used = arena.floor;
          resolveOne(columns, index, row);
        }
      },
      inTurn(rows, from, to, mask, base) {
        let at = from, taken = 0;
        while (at < to) {
          const row = rows[at++];
          if (kinds.values[row] === 0) continue;
          taken++;
          countTurn(row, base);
          world.frozen = true;
          intents.clear();
          turn(row, mask);
          ${thinks ? 'if (batch.suspended.length > 0) break;' : ''}
          if (intents.count === 0) continue;
          world.thaw();
          for (let index = 0; index < intents.count; index++) resolveOne(intents, index, row);
          if (batch.calling) break;
        }
        batch.taken += taken;
        return at;
      },
    };
  };`;
}

export const takesTurns = ({ role, definition }: Instance): boolean =>
  role !== 'mind' && !!(definition.observe ?? definition.rule);

/** One instance's handle and settings, and the functions by which its turns propose. */
function partSource(n: number, outcomes: readonly Outcome[], stride: number): string {
  const proposals = (chosen: boolean) =>
    outcomes
      .map((outcome, k) => (outcome.owner === n && outcome.chosen === chosen ? proposeSource(outcome, k, stride) : ''))
      .join('');
  return `const { me: me${n}, settings: settings${n}, view: view${n} } = parts[${n}];
    let seen${n};
    const act${n} = { ${proposals(true)} }, happen${n} = { ${proposals(false)} };`;
}

function proposeSource({ owner: n, name, takes, definition }: Outcome, k: number, stride: number): string {
  const available = `outcome${k}.definition.available({ me: me${n}, seen: seen${n}, settings: settings${n} })`;
  const slots = takes.map((argument, index) => {
    const { encode } = argumentSource(argument, index, `outcome${k}`, `view${n}`);
    return `{ const value = given?.[${literal(argument.name)}]; intents.slots[index * ${stride} + ${index}] = ${encode}; }`;
  });
  return `${literal(name)}(given) {
    const index = intents.open(focus.row, ${definition.available ? `${available} ? ${k} : ${~k}` : k});
    ${slots.join('\n')}
  },`;
}

function resolveSource({ owner: n, takes }: Outcome, k: number, stride: number): string {
  const sources = takes.map((argument, index) => argumentSource(argument, index, `outcome${k}`, `view${n}`));
  return `const outcome${k} = outcomes[${k}], context${k} = contexts[${k}], carryOut${k} = outcome${k}.definition.resolve;
    function resolve${k}(columns, index, row, code) {
      ${takes.map((_, index) => `const slot${index} = columns.slots[index * ${stride} + ${index}];`).join(' ')}
      if (journal.routine) {
        journal.keep(${ENGINE_EVENTS.length + k}, ids.values[row], journal.callers?.get(row) ?? -1);
        ${sources.map(({ keep }) => keep).join(' ')}
      }
      if (code < 0) return rejections.unavailable;
      if (kinds.values[row] === 0) return rejections.gone;
      ${sources.map(({ check }) => check).join('\n')}
      me${n}.row = row;
      return carryOut${k}(context${k}, { ${takes.map(({ name }, index) => `${literal(name)}: ${sources[index].decode}`).join(', ')} });
    }`;
}
