description: Does shopping around bring prices down, and do ratings keep out lemons? (Agent Bazaar)
premise: >-
  This is a market that opens every day. Shopkeepers want to make money and stay open. Shoppers want the most worth for
  what they pay.
params:
  agents: 50
  sellers: 5
  polls: { default: 3, description: How many shops each buyer looks at. }
  overhead: { default: 40, description: What a shop pays each day to stay open. }
  lemons: { default: 0, description: How many sellers have poor goods and overstate them. }
  ratings: { default: true, description: Whether reputations are shown. }
  rebrand: { default: 0, description: The reputation below which a seller takes a new name. }
clock: { run: 60 }
population:
  - { kind: firm, count: $sellers }
  - { count: $agents }
schedule: simultaneous
mechanics:
  shops:
    kind: [person, firm]
    sells: kind == 'firm'
    polls: $polls
    overhead: $overhead
    quality: 'id < $lemons ? 0.3 : 1'
    overstate: 'id < $lemons ? 0.7 : 0'
    cost: 'id < $lemons ? 3 : 10'
    ratings: $ratings
    rebrand: $rebrand
  ledger:
    kind: [person, firm]
    goods: [wares]
    wage: "kind == 'person' ? 30 : 0"
    start: { money: "kind == 'person' ? 30 : integer(700, 1300)" }
