# The work that OASIS is given too: see 5 of the 100 hottest, then post (10%), comment (20%), like (40%) or do nothing.
premise: You are on a forum.
params: { agents: 10000 }
clock: { step: 1h, run: 24 }
population: { count: $agents }
network: { random: { degree: 0 }, directed: true }
schedule: simultaneous
mechanics:
  platform:
    actions: [post, comment, like]
    feed: hot
    size: 5
    pool: 100
    homophily: 0
events:
  - { at: 0, count: 100, publish: { text: An opening post. } }
