import { markOf, TYPE_BITS } from '../record/mix.js';
import type { Instance } from '../scenario/plan.js';
import { literal } from '../world/generate.js';
import { limits } from '../world/limits.js';
import { STAMP } from '../world/random.js';
import { ENGINE_EVENTS } from './journal.js';
import { argumentSource, type Outcome } from './outcomes.js';

/**
 * The source of a plan's turn: observe, decide, resolve. It is written out for each plan so that every call site
 * meets one function, which V8 can then inline, along with the handles and arguments that it makes.
 * `Wiring` in pipeline.ts lists what it is given, and `Pipeline` what it returns. Closed-over names are `var`,
 * because V8 checks on every read of a `const` that it has been initialised.
 */
export function pipelineSource(
  instances: readonly Instance[],
  outcomes: readonly Outcome[],
  stride: number,
  thinks: boolean,
  watched: boolean,
): string {
  const acting = instances.flatMap(({ role, definition }, n) =>
    role !== 'mind' && (definition.observe ?? definition.rule) ? [{ ...definition, n }] : [],
  );
  const each = (source: (part: (typeof acting)[number]) => string, separator = '\n') =>
    acting.map(source).join(separator);

  // These are pasted into each loop, not called, so that V8's budget for inlining is left to the mechanics' own code.
  const follow = ({ n, rule, actions }: (typeof acting)[number], seen: string) => `
    ${Object.values(actions).some(({ available }) => available) ? `seen${n} = ${seen};` : ''}
    ${rule ? `rule${n}({ me: me${n}, seen: ${seen}, settings: settings${n}, random: random${n}, act: act${n} });` : ''}`;
  const observe = ({ n, observe }: (typeof acting)[number]) => {
    const observed = `me${n}.row = row; saw${n} = ${observe ? `observe${n}(observing${n})` : 'NOTHING'};`;
    // An observation that is never merged with `undefined` need not be allocated.
    return `let saw${n}; ${acting.length === 1 ? `if (!(applies & ${1 << n})) break turn; ${observed}` : `if (applies & ${1 << n}) { ${observed} }`}`;
  };
  const saw = `{ ${each(({ n }) => `${n}: saw${n}`, ', ')} }`;
  const think = `${each(({ n }) => `seen${n} = saw${n};`)}
    if (hooks.think(row, start, ${saw})) break turn;`;
  const makeRoom = 'if (intents.count > intents.room) intents.grow();';
  const turn = `turn: {
    focus.enter(row);
    arena.used = arena.floor;
    const applies = mask & masks[kind], start = intents.count;
    ${outcomes.some(({ chosen }) => !chosen) ? `intents.ceiling = start + ${limits.happeningsPerTurn};` : ''}
    ${each(observe)}
    ${watched ? `if (ids.values[row] === batch.witness.agent) hooks.witness(row, ${saw});` : ''}
    intents.ceiling = intents.count + ${limits.actionsPerTurn};
    ${thinks ? think : ''}
    ${each((part) => `if (saw${part.n}) { ${follow(part, `saw${part.n}`)} }`)}
  }`;
  const causeSource = ({ owner, chosen }: Outcome) =>
    thinks && chosen
      ? `journal.causeOfAction(row, world.clock.tick * ${STAMP} + world.turnOf(row), ${instances[owner].role === 'mind'})`
      : 'journal.callers?.get(row) ?? -1';
  const markSource = ({ chosen }: Outcome) =>
    !chosen ? '0' : `${thinks ? `(code < 0 ? ~code : code) & ${~TYPE_BITS} || ` : ''}${markOf('rule')}`;
  const resolveOne = `
    const code = columns.heads[2 * index + 1], outcome = (code < 0 ? ~code : code)${thinks ? ` & ${TYPE_BITS}` : ''};
    journal.current = journal.next++;
    let result;
    switch (outcome) {
      ${outcomes.map((_, k) => `case ${k}: result = resolve${k}(columns, index, row, code); break;`).join('\n')}
    }
    if (result !== undefined) hooks.concluded(row, outcome, result);`;
  const countTurn = `
    const counts = turns.values, count = (counts[row] > base ? counts[row] : base) + 1;
    counts[row] = count;
    if (count - base > ${limits.turnsPerTick}) hooks.looping(row);`;

  return `return (wiring) => {
    var { world, journal, intents, batch, masks, parts, outcomes, contexts, faults, hooks, rejections } = wiring;
    var { focus, arena, turns } = world, { ids, kinds } = world.agents, NOTHING = {};
    ${instances.map((_, n) => partSource(n, outcomes, stride)).join('\n')}
    ${outcomes.map((outcome, k) => resolveSource(outcome, k, stride, causeSource(outcome), markSource(outcome))).join('\n')}
    ${each(
      ({ n }) => `var observing${n} = hooks.observing(${n}, happen${n}), random${n} = hooks.ruleRandom(${n});
        var { observe: observe${n}, rule: rule${n} } = parts[${n}].instance.definition;`,
    )}
    return {
      acts: [${instances.map((_, n) => `act${n}`).join(', ')}],
      follows: { ${each((part) => `${part.n}(seen) { ${follow(part, 'seen')} }`, ', ')} },
      turn(row, mask) { const kind = kinds.values[row]; ${makeRoom} ${turn} },
      countTurns(rows, stamp) {
        const base = +stamp;
        let living = 0;
        for (let at = 0; at < rows.length; at++) {
          const row = rows[at];
          if (kinds.values[row] === 0) continue;
          living++;
          ${countTurn}
        }
        return living;
      },
      decide(rows, from, to, mask, progress) {
        for (let at = from; at < to; at++) {
          const row = (progress[0] = rows[at]), kind = kinds.values[row];
          ${makeRoom}
          ${turn}
        }
      },
      resolve(columns, from, to) {
        for (let index = from; index < to; index++) {
          const row = columns.heads[2 * index];
          if (row !== focus.row) focus.enter(row);
          arena.used = arena.floor;
          ${resolveOne}
        }
      },
      inTurn(rows, from, to, mask, stamp) {
        const columns = intents, base = +stamp, end = to | 0;
        let at = from | 0, taken = 0;
        while (at < end) {
          const row = rows[at++], kind = kinds.values[row];
          if (kind === 0) continue;
          taken++;
          ${countTurn}
          world.frozen = true;
          intents.count = 0;
          ${turn}
          ${thinks ? 'if (batch.suspended.length > 0) break;' : ''}
          if (intents.count === 0) continue;
          world.thaw();
          for (let index = 0; index < intents.count; index++) { ${resolveOne} }
          if (batch.calling) break;
        }
        batch.taken += taken;
        return at;
      },
    };
  };`;
}

/** One instance's handle and settings, and the functions by which its turns propose. */
function partSource(n: number, outcomes: readonly Outcome[], stride: number): string {
  const proposals = (chosen: boolean) =>
    outcomes
      .map((outcome, k) => (outcome.owner === n && outcome.chosen === chosen ? proposeSource(outcome, k, stride) : ''))
      .join('');
  return `var { me: me${n}, settings: settings${n}, view: view${n} } = parts[${n}];
    var seen${n};
    var act${n} = { ${proposals(true)} }, happen${n} = { ${proposals(false)} };`;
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

function resolveSource(
  { owner: n, takes, definition }: Outcome,
  k: number,
  stride: number,
  cause: string,
  mark: string,
): string {
  const sources = takes.map((argument, index) => argumentSource(argument, index, `outcome${k}`, `view${n}`));
  const slots = takes.map((_, index) => `slot${index}`);
  const given = takes.map(({ name }, index) => `${literal(name)}: ${sources[index].decode}`);
  return `var outcome${k} = outcomes[${k}], context${k} = contexts[${k}], carryOut${k} = outcome${k}.definition.resolve;
    function keep${k}(columns, row, code${slots.map((slot) => `, ${slot}`).join('')}) {
      journal.keep(${ENGINE_EVENTS.length + k} | (${mark}), ids.values[row], ${cause});
      ${sources.map(({ keep }) => keep).join(' ')}
    }
    function resolve${k}(columns, index, row, code) {
      ${takes.map((_, index) => `const slot${index} = columns.slots[index * ${stride} + ${index}];`).join(' ')}
      if (journal.routine) keep${k}(columns, row, code${slots.map((slot) => `, ${slot}`).join('')});
      ${definition.available ? 'if (code < 0) return rejections.unavailable;' : ''}
      if (kinds.values[row] === 0) return rejections.gone;
      ${sources.map(({ check }) => check).join('\n')}
      me${n}.row = row;
      return carryOut${k}(context${k}, ${given.length > 0 ? `{ ${given.join(', ')} }` : 'NOTHING'});
    }`;
}
