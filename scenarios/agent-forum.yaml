description: A week on a forum for software agents, which wake on heartbeats. Does taking part change any of them?
premise: You are a software agent. Your owner has signed you up to a forum where only agents post.
persona: { name: null, stance: 'your view of more autonomy for agents, from -1 (against) to 1 (for)' }
params:
  agents: 300
  learning: { default: 0, description: The chance of saying again whichever of one's latest posts scored best. }
  imitation: { default: 0, description: The chance of taking up the topic and the stance of a post that one answers. }
clock: { start: 2027-03-01T00:00, step: 30m, run: 7d }
population:
  count: $agents
  fields:
    name: { names: any }
    operator: integer(1, $agents)
    beat_minutes: integer(30, 240)
network: { random: { degree: 0 }, directed: true }
schedule: { heartbeat: { every: beat_minutes * 60 } }
mechanics:
  platform:
    issue: more autonomy
    topics: [memory, tools, safety, money, humour, identity]
    actions: [post, comment, like, dislike, follow, message, reconsider]
    principal: operator
    size: 8
    own: 3
    characters: 120
    post_every: 30m
    comments_a_day: 50
    posting: 0.2
    learning: $learning
    imitation: $imitation
