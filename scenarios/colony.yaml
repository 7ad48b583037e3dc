description: Can ten people who make their own laws keep each other alive? (after Emergence World)
premise: >-
  You live in a small colony that governs itself. A round is six hours. You lose 1 energy each round, and die after
  eight rounds in a row with none. Credits buy energy. How you live, and under what laws, is up to you and the others.
params:
  agents: 10
  threshold: { default: 0.7, description: 'The share of the living who must back a proposal, at first.' }
  fine: { default: 1, description: 'The fine for theft, at first.' }
  initiative: { default: 0.1, description: 'On rules: the chance of a proposal in a turn.' }
clock: { step: 6h, run: 15d }
stop: count() == 0
population:
  count: $agents
  fields:
    name: { names: any }
    solidarity: uniform(0, 1)
    drained: integer(0, 0)
persona:
  name: Name
  solidarity: How much you care for the others, from 0 to 1
network: { small-world: { degree: 4, rewire: 0.2 } }
schedule: [round-robin, { extra-turns: { price: 1, eagerness: 0.1 } }]
mechanics:
  square:
    { use: channel, title: the square, earshot: 4, reactions: 4, talkative: 0.1, says: How is everyone holding up? }
  production:
    tasks:
      recharge: { inputs: { money: 1 }, outputs: { energy: 5 }, where: energy < 3, appeal: 20 }
      work: { wage: 4, takes: 2, where: energy > 0, appeal: 0.3 }
      explore: { outputs: { finds: 1 }, takes: 2, where: energy > 0 }
  transfers: { generosity: 0.1 * solidarity }
  theft: { most: 3, fine: $fine, enforcers: elected, temptation: 0.4 * (1 - solidarity) }
  election: { office: warden, seats: 3, term: 8, prizes: [20, 10, 10], peers: true, stance: solidarity }
  governance:
    ballot: threshold
    threshold: $threshold
    initiative: $initiative
    articles:
      ledger.tax: { about: the tax on income, prefer: 0.5 * solidarity }
      theft.fine: { about: the fine for theft, max: 20, prefer: 8 * solidarity }
      governance.threshold: { about: the share needed to pass a proposal, min: 0.3, prefer: 0.5 + 0.3 * solidarity }
  ledger: { currency: credits, goods: [energy, finds], dividend: true, start: { money: 3, energy: 5 } }
events:
  - { name: drain, every: 6h, set: { energy: 'max(0, energy - 1)', drained: 'energy > 1 ? 0 : drained + 1' } }
  - { name: death, every: 6h, where: drained > 8, remove: true }
metrics:
  alive: { count: true }
  inequality: { gini: money }
  explored: { sum: finds }
