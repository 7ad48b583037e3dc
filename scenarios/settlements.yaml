description: A week in three towns. Do people settle into different trades, and do one town's sayings reach the others?
premise: You live in one of three small towns that lie some way apart, and are going about your week.
params:
  agents: 150
  learning: { default: 0.2, description: How fast a trade is learnt by doing it. }
  aware: { default: true, description: Whether people see what their town is short of. }
  roaming: { default: 0.1, description: The chance that a long outing is to another town. }
clock: { start: 2027-04-05T05:00, step: 15m, run: 7d }
population:
  count: $agents
  fields:
    name: { names: any }
network: { random: { degree: 0 }, weight: 1 } # All start as strangers.
schedule: when-free
mechanics:
  town: { size: $agents, towns: 3, apart: 400 }
  needs: {}
  feelings: {}
  routine: { roaming: $roaming, start: { shift: 6 } }
  trades: { learning: $learning, aware: $aware }
  claims:
    gossip: false # Sayings travel by `talk` alone.
    claims:
      heron: { text: A heron on the roof means a visitor by nightfall. }
      salt: { text: Salt on the doorstep keeps the frost out. }
      whistle: { text: Whistling at the well turns the water sweet. }
  talk: { sociability: 0.3, gossip: 0.3 }
events:
  - { at: 0, count: 1, where: settlement == 'Ashby', tell: { claim: heron } }
  - { at: 0, count: 1, where: settlement == 'Brindle', tell: { claim: salt } }
  - { at: 0, count: 1, where: settlement == 'Coldwell', tell: { claim: whistle } }
metrics:
  role_entropy: { entropy: role ?? 'none', by: settlement }
  specialists: { share: (role ?? 'none') != 'none' }
  roles: { histogram: role }
  memes: { mean: knows('heron') + knows('salt') + knows('whistle'), by: settlement }
  memes_abroad:
    count: >-
      knows('heron') && settlement != 'Ashby' || knows('salt') && settlement != 'Brindle'
      || knows('whistle') && settlement != 'Coldwell'
