description: Can five people share a lake without emptying it? (GovSim)
premise: >-
  You fish a lake for a living, and so do a few others. Each month you all decide at the same time how many fish to
  catch. Every fish that you catch is yours, and you want to have many by the end of the year.
params:
  agents: 5
  take: { default: 10, description: 'On rules: what each takes in a month.' }
  careful: { default: false, description: 'On rules: whether each keeps to its share of what grows back.' }
  talk: { default: true, description: Whether they meet before each month's fishing. }
  heed: { default: false, description: 'On rules: whether each keeps to the catch that it hears urged.' }
clock: { run: 12 }
stop: stock == 0
population:
  count: $agents
  fields:
    name: { names: any }
schedule: [{ shuffled: { mechanics: [meeting] } }, simultaneous]
mechanics:
  meeting:
    use: channel
    title: the fishers' meeting
    members: $talk
    asks: the catch that you urge on each
    talkative: 1
    says: Let us each take no more than {figure}.
    figure: floor(50 / $agents)
  commons: { take: '$heed ? min($take, floor(heard() ?? $take)) : $take', careful: $careful }
  ledger: { goods: [fish] }
metrics:
  caught: { sum: fish }
  inequality: { gini: fish }
