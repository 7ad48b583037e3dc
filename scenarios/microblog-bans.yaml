extends: microblog
description: An inflammatory lie spreads on a microblog. Do bans on senders or on their ties hold it back?
params:
  agents: 1000
  ban: { default: none, options: [none, sender, ties], description: What is banned after enough violations. }
  strikes: { default: 1, description: The violations that lead to a ban. }
  detection: { default: 0.7, description: The chance that the filter catches a post with the lie. }
mechanics:
  claims:
    gossip: false
    claims:
      lie: { text: The council has been bribed to ban your car., truth: false, source: an anonymous account }
  platform:
    carry: true
    reposting: 0.3
    moderation: { claims: [lie], detection: $detection, response: none, ban: $ban, strikes: $strikes }
events:
  - { name: the lie, at: 2, count: 10, publish: { claim: lie } }
metrics:
  believing: { share: believes('lie') }
