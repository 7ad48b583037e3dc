description: If turns are sold and the bankrupt are replaced, do the able come to do the work? (Economy of Minds)
premise: >-
  You are one of several workers, of whom only one can work at a time. Jobs have $steps steps, and those who did the steps
  share $reward when one is finished. You want to stay in business and grow rich.
params:
  agents: 12
  steps: 3
  reward: { default: 90, description: The pay for a finished job. }
  rent: { default: 1, description: What each pays in a tick. }
clock: { run: 300 }
population:
  count: $agents
  fields:
    ability: round(100 * uniform(0.1, 0.9)) / 100
persona: { ability: 'Your chance of doing a step when you try, from 0 to 1' }
schedule: { auction: { rent: $rent } }
mechanics:
  relay: { steps: $steps, reward: $reward, skill: ability }
  ledger: { start: { money: 50 } }
metrics:
  mean_ability: { mean: ability }
  inequality: { gini: money }
