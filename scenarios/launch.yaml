description: A transit agency announces a cheap pass on a microblog and a forum. Who hears of it, and who buys one?
premise: You live in a city, and use its microblog and its forum.
persona: [name]
params:
  agents: 1000
  announcers:
    { default: 3, description: How many of the best-followed accounts post the announcement on each platform. }
  reposting: { default: 0.3, description: The chance of passing on a post that one approves of. }
  trust: { default: 0.5, description: The chance that one sighting convinces. }
clock: { start: 2027-03-01T06:00, step: 1h, run: 48 }
population:
  count: $agents
  fields:
    name: { names: any }
networks:
  follows: { scale-free: { links: 3 }, directed: true }
  friends: { random: { degree: 0 }, directed: true }
# People look at one platform at a time.
schedule:
  - hourly: { mechanics: [microblog] }
  - hourly: { mechanics: [forum], level: 0.4 }
mechanics:
  claims:
    gossip: false
    trust: $trust
    claims:
      pass:
        {
          text: 'From Monday, the city pass covers all transport for 29 a month.',
          truth: true,
          source: the transit agency,
        }
  microblog:
    use: platform
    network: follows
    issue: the fare reform
    actions: [post, repost, quote, like, follow, purchase]
    feed: [chronological, chronological, engagement]
    carry: true
    products: { city pass: 29 }
    own: 1
    characters: 160
    reposting: $reposting
  forum:
    use: platform
    network: friends
    issue: the fare reform
    actions: [post, comment, like, dislike, open_thread]
    carry: true
    replies: 2
    own: 1
    characters: 160
    start: { stance: microblog.stance, focus: microblog.focus }
events:
  - name: announcement
    at: 3h
    count: $announcers
    top: follows.count()
    microblog.publish: { claim: pass, stance: 0.5 }
    forum.publish: { claim: pass, stance: 0.5 }
metrics:
  aware: { share: knows('pass') }
  believing: { share: believes('pass') }
