description: Households, firms, a bank and a government, month by month. What does a basic income change? (EconAgent)
premise: >-
  You take part in a small economy, in which each round is a month. Households work for firms and buy their goods, and
  want to live well now and later. Firms want to sell what they make at a profit.
params:
  agents: 1000
  firms: { default: 10, description: Keep about one for each 100 households. }
  basic_income: { default: 0, description: What each household gets a month with no tax. }
clock: { run: 60 }
population:
  - { count: $agents }
  - { kind: firm, count: $firms }
schedule: simultaneous
mechanics:
  households:
    start: { skill: 'clamp(lognormal(1, 0.6), 0.1, 10)' }
  government: {}
  firms: {}
  bank: { kind: [person, firm], credit: "kind == 'firm' ? 2000000000 : 0" }
  ledger:
    kind: [person, firm]
    goods: [goods]
    currency: dollars
    tax: 0.1
    brackets:
      - { above: 800, rate: 0.12 }
      - { above: 3300, rate: 0.22 }
      - { above: 7000, rate: 0.24 }
      - { above: 13400, rate: 0.32 }
      - { above: 17000, rate: 0.35 }
      - { above: 42500, rate: 0.37 }
    basic_income: "kind == 'person' ? $basic_income : 0"
    itemised: false # Several notes for each household in each month would outweigh the rest of the record.
    start: { money: "kind == 'person' ? round(4500 * skill) : 0" }
metrics:
  inequality: { gini: consumed }
  savings: { median: money }
