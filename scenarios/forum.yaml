description: A day on a forum with sub-forums, threads and votes. Does an early vote decide how a post ends up?
premise: You are on a city's online forum, where people argue about its plan to ban cars from the centre.
persona: { name: null, stance: 'your view of the car ban, from -1 (against) to 1 (for)' }
params:
  agents: 1000
  feed: { default: hot, description: 'newest, hot, interest, engagement, bridging or random.' }
  herding: { default: 0.3, description: How much the score that a post already has sways a vote. }
  nudge:
    { default: 0.2, description: The share of posts and comments that start with a like. As many start with a dislike. }
clock: { start: 2027-03-01T06:00, step: 1h, run: 24 }
population:
  count: $agents
  fields:
    name: { names: any }
network: { random: { degree: 0 }, directed: true }
schedule: hourly
mechanics:
  platform:
    issue: the car ban
    actions:
      [
        post,
        comment,
        like,
        dislike,
        undo_vote,
        report,
        follow,
        mute,
        subscribe,
        unsubscribe,
        trend,
        open_thread,
        search_posts,
      ]
    forums: true
    feed: $feed
    pool: 20
    replies: 2
    own: 1
    characters: 160
    moderation: { reports: 2, response: label }
    herding: $herding
    nudge: $nudge
