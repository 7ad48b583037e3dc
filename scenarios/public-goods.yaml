description: Do a few free riders wear down those who give as much as the others do?
premise: You are taking part in a study of decisions, and will keep the coins that you earn.
params:
  agents: 20
  group: { default: 4, description: How many share a pot. }
  multiplier: { default: 1.6, description: What the pot is multiplied by. }
  rounds: 10
  free_riders: { default: 0.25, description: 'On rules: the share who never give.' }
stop: open_plays == 0
population:
  count: $agents
  fields:
    name: { names: any }
    selfish: chance($free_riders)
schedule: simultaneous
mechanics:
  scenes:
    script:
      contribute:
        premise: >-
          In each round, each of the {players()} of you gets 20 coins, and puts some or none into a pot, all at the same
          time. The pot is multiplied by {$multiplier} and shared equally. You also keep what you did not put in.
        parts: { member: { count: $group } }
        rounds: $rounds
        ask: How many coins do you put in?
        number: { min: 0, max: 20 }
        payoff: 20 - (answer ?? 0) + $multiplier * total() / players()
        rule: 'selfish ? 0 : othersMean() ?? 15'
  ledger: {}
metrics:
  contribution: { mean: answer }
  earnings: { mean: score, by: selfish }
