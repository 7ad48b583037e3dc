description: How far does a rumour travel by word of mouth, and who comes to believe it?
premise: You live in a town with a mill. Now and then you hear something from the people you know, and talk to them.
params:
  agents: 2000
  trust: { default: 0.3, description: The chance that one telling convinces a hearer. }
  talk: { default: 0.3, description: The chance that a believer tells their neighbours in one tick. }
  forget: { default: 0.05, description: The chance of forgetting in one tick. }
  degree: { default: 8, description: The mean number of neighbours. }
  seeds: { default: 5, description: How many hear it first. }
  start: { default: anyone, options: [anyone, hubs, leaves], description: Who hears it first. }
clock: { run: 40 }
population: { count: $agents }
network: { random: { degree: $degree } }
schedule: simultaneous
mechanics:
  claims:
    trust: $trust
    talk: $talk
    forget: $forget
    claims:
      closure: { text: The mill is closing., truth: false, source: a delivery driver }
events:
  - name: first told
    at: 0
    count: $seeds
    top: "$start == 'hubs' ? neighbours.count() : $start == 'leaves' ? -neighbours.count() : 0"
    tell: { claim: closure }
metrics:
  aware: { share: knows('closure') }
  believing: { share: believes('closure') }
validation:
  verified: Belief dies out below the epidemic threshold that the network's spectral radius gives, and lasts above it.
