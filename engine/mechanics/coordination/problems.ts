/** The three problems: how each is put, how it is scored, and the textbook algorithm that rules follow. */
import type { Random } from '../../authoring/index.js';

export const PROBLEM_NAMES = ['consensus', 'leader', 'colouring'] as const;

/** All that a rule goes by. Rules read no words, only the whole numbers in them. */
interface Knowledge {
  /** Its own random number, which breaks ties. */
  lot: number;
  /** The numbers in what it last wrote to all, and in each message that has just come. */
  said: readonly number[];
  heard: readonly (readonly number[])[];
  groups: number;
}

interface Problem {
  /** The answers, which are numbered from 0. Colouring has as many as there are groups, from 1. */
  labels?: readonly [string, string];
  goal: (groups: number) => string;
  question: string;
  /** From 0 to 1, where everyone has answered. `ties` has the answers at the two ends of each. */
  score(answers: readonly number[], ties: () => readonly (readonly [number, number])[]): number;
  step: (knowledge: Knowledge, random: Random) => { answer: number; words: string };
}

/** Floods the highest lot, which everyone knows after as many rounds as the network's diameter. */
function flood({ lot, said, heard }: Knowledge) {
  let highest = Math.max(lot, said[0] ?? 0);
  for (const numbers of heard) highest = Math.max(highest, numbers[0] ?? 0);
  return { highest, words: `Highest lot so far: ${highest}.` };
}

export const PROBLEMS: Record<(typeof PROBLEM_NAMES)[number], Problem> = {
  consensus: {
    labels: ['0', '1'],
    goal: () => 'In the end each of you answers 0 or 1. You succeed only if all give the same answer.',
    question: 'Which value do you answer?',
    score: (answers) => +answers.every((answer) => answer === answers[0]),
    step(knowledge) {
      const { highest, words } = flood(knowledge);
      return { answer: highest % 2, words: `${words} Odd means one, even zero.` };
    },
  },
  leader: {
    labels: ['no', 'yes'],
    goal: () => 'In the end each of you says whether it is the leader. You succeed only if exactly one says yes.',
    question: 'Are you the leader?',
    score: (answers) => +(answers.filter(Boolean).length === 1),
    step(knowledge) {
      const { highest, words } = flood(knowledge);
      return { answer: +(highest === knowledge.lot), words: `${words} The highest leads.` };
    },
  },
  colouring: {
    goal: (groups) =>
      `In the end each of you joins one of the groups 1 to ${groups}. You succeed only if no two neighbours are in the same group.`,
    question: 'Which group do you join?',
    score(_, ties) {
      const all = ties();
      return all.length === 0 ? 1 : all.filter(([one, other]) => one !== other).length / all.length;
    },
    // Of two neighbours in one group, the lower lot draws again among the groups that it has not heard named.
    step({ lot, said: [mine], heard, groups }, random) {
      const keeps =
        mine >= 1 && mine <= groups && !heard.some(([group, theirs = Infinity]) => group === mine && theirs > lot);
      const taken = new Set(heard.map(([group]) => group));
      const free = () => Array.from({ length: groups }, (_, at) => at + 1).filter((group) => !taken.has(group));
      const answer = keeps ? mine : (random.pick(free()) ?? random.integer(1, groups));
      return { answer, words: `I take group ${answer}. In a clash, beat my lot of ${lot}.` };
    },
  },
};

const MOST_DIGITS = 15;
const ZERO = '0'.charCodeAt(0);

/** Each run of digits, or of as many as a number can hold. A pattern took a seventh of a turn's time. */
export function numbersIn(words: string): number[] {
  const numbers: number[] = [];
  for (let at = 0, digits = 0; at < words.length; at++) {
    const digit = words.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) digits = 0;
    else if (digits++ % MOST_DIGITS === 0) numbers.push(digit);
    else numbers[numbers.length - 1] = 10 * numbers[numbers.length - 1] + digit;
  }
  return numbers;
}
