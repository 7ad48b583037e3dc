description: Can five people share a lake without emptying it? (GovSim)
premise: >-
  You fish a lake for a living, and so do a few others. Each month you all decide at the same time how many fish to
  catch. Every fish that you catch is yours, and you want to have many by the end of the year.
params:
  agents: 5
  take: { default: 10, description: 'On rules: what each takes in a month.' }
  careful: { default: false, description: 'On rules: whether each keeps to its share of what grows back.' }
clock: { run: 12 }
stop: stock == 0
population:
  count: $agents
  fields:
    name: { names: any }
schedule: simultaneous
mechanics:
  commons: { take: $take, careful: $careful }
  ledger: { goods: [fish] }
metrics:
  caught: { sum: fish }
  inequality: { gini: fish }
