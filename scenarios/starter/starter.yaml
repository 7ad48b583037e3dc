description: People who have more than their neighbours may give some away.
premise: You and the people around you each have some coins.
persona: { wealth: Your coins, kindness: 'Your kindness, from 0 to 2' }
params:
  agents: 400
  generosity: 0.3
clock: { run: 50 }
population:
  count: $agents
  fields:
    kindness: uniform(0, 2)
network: { small-world: { degree: 6, rewire: 0.1 } }
schedule: simultaneous
mechanics:
  ./starter.ts:
    generosity: min(1, $generosity * kindness)
    start:
      wealth: integer(0, 20)
metrics:
  inequality: { gini: wealth }
