/** The words of the generative mind's prompts and memories, beside those that every model-driven mind has. */
export const WORDING = {
  // Memory.
  moment: '{recalled}\n\n{recent}\n\n{state}\n\nNow:\n{situations}\n\n{task}',
  recalled: 'You remember:\n{memories}',
  recent: 'Lately, oldest first:\n{memories}',
  entry: '- ({when}) {text}',
  before: 'earlier in life',
  timed: 'day {day}, {time}',
  untimed: 'round {tick}',
  insight: 'You concluded: {insight}',
  // The decision.
  intention: 'At your last decision you thought: {reason}',
  importanceKey: 'how much this moment matters to you, from 1 (routine) to 10 (life-changing)',
  // Awareness of what actions do.
  expectKey: 'in a few words, what you expect to come of your choice',
  surpriseKey:
    'null, unless things have gone so differently from what you expected that your plans must change: then how',
  expectation: 'You expected: {expected}',
  surprised: 'You did not expect this: {surprise}',
  setback: 'What you tried did not work ({reason}).',
  cutShort: 'You meant to go on until {until} with {step}, but it has ended early.',
  // Plans.
  plan: 'Your plan:\n{steps}',
  step: '- {when}: {what}',
  span: 'until {until}',
  current: 'now, {when}',
  revise: 'Your plan needs another look. {cause}',
  planDay:
    'Plan your time from now until you get up tomorrow, in about 8 broad steps at most. ' +
    'Fit in your goals, your habits and whatever you have promised. Each step starts when the one before ends.',
  planStep:
    'You are about to start on {step}, which lasts until {until}. ' +
    'Break it into 1 to 4 steps of at least half an hour, of which the last ends at {until}.',
  planAnswer:
    'Reply with one JSON object and nothing else. Its one key is "steps": a list, in order, of objects with these keys:\n{keys}',
  summaryKey: 'the step in a few words',
  untilKey: 'the time of day at which the step ends, such as 18:30',
  outline: 'Before you choose: what do you mean to do from here on, and what would make you change course?',
  outlineAnswer:
    'Reply with one JSON object and nothing else. Its one key is "aims": a list of 1 to 3 short sentences.',
  possible: 'You can choose "{name}": {description}',
  badTime: 'expected a time of day, such as 18:30',
  noSteps: 'give at least one step that ends later than now',
  // Reflection.
  ponder:
    '{recent}\n\nYou stop to think this over. ' +
    'What are the 3 questions that it most raises, about yourself, the people around you or your goals?',
  ponderAnswer: 'Reply with one JSON object and nothing else. Its one key is "questions": a list of short questions.',
  conclude:
    'Your memories, by number:\n{memories}\n\nYou have been wondering:\n{questions}\n\n' +
    'What do you conclude? Give 1 to 3 insights that these memories support, and that none of them states already.',
  concludeAnswer:
    'Reply with one JSON object and nothing else. Its one key is "insights": a list of objects with these keys:\n' +
    '- "insight": one sentence, which names whoever it is about\n' +
    '- "evidence": a list of the numbers of the memories that it rests on',
  numbered: '{number}. ({when}) {text}',
  badEvidence: 'cite one or more of the memories numbered 1 to {most}',
};
