description: Does a market need clever traders to be efficient? (Gode and Sunder)
premise: >-
  You trade in a market that opens for several periods. Only you know what a unit is worth to you or costs you. You
  want to gain as much as you can.
params:
  agents: 12
  shouts: { default: 2000, description: The turns in a period. }
  disciplined: { default: true, description: 'On rules: whether traders refuse to trade at a loss.' }
clock: { run: 6 }
population:
  count: $agents
  fields:
    role: { quota: { buyer: 1, seller: 1 } }
schedule: { random-picks: { picks: $shouts } }
mechanics:
  double-auction:
    values: [102, 97, 92, 87, 82, 77]
    costs: [34, 46, 58, 70, 82, 94]
    disciplined: $disciplined
    start: { side: role }
  ledger: { visible: false, start: { money: 1000000 } } # Enough that nobody runs out.
metrics:
  gains: { mean: profit, by: side }
validation:
  verified: Gode and Sunder's result that random traders who never deal at a loss reach nearly the greatest surplus.
