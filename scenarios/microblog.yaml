description: A day on a microblog. How does the feed shape who is heard, what spreads and who follows whom?
premise: You are on a microblog, where people argue about the city's plan to ban cars from its centre.
persona: { name: null, stance: 'your view of the car ban, from -1 (against) to 1 (for)', focus: you care most about }
params:
  agents: 2000
  feed: { default: chronological, description: 'chronological, newest, hot, interest, engagement, bridging or random.' }
  homophily: { default: 0.8, description: How much agreement decides what people like and whom they follow. }
  influence: { default: 0.1, description: How far a view moves toward what was read. }
clock: { start: 2027-03-01T06:00, step: 1h, run: 24 }
population:
  count: $agents
  fields:
    name: { names: any }
network: { random: { degree: 8 }, directed: true }
schedule: hourly
mechanics:
  platform:
    issue: the car ban
    actions: [post, repost, quote, like, follow, unfollow, mute, reconsider]
    feed: $feed
    own: 1
    characters: 200
    following: 0.2
    homophily: $homophily
    influence: $influence
