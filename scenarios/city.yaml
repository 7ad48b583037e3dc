description: A day in a generated city, where people follow their needs and choose places by gravity. Who is out, and when?
premise: You live in a city, and are going about your day.
persona: [name, age, gender, work]
params:
  agents: 10000
  days: 1
  outgoing: { default: 0.4, description: The chance of going out in spare time. }
clock: { start: 2027-09-01T00:00, step: 30m, run: $days * 48 }
population: { from: adults, count: $agents }
schedule: when-free
mechanics:
  town:
    size: $agents
    employed: work == 'employed' || work == 'studying'
    speed: 3 # On foot, by bicycle and by bus.
  needs: {}
  routine: { outgoing: $outgoing }
metrics:
  out: { share: out }
  activity: { histogram: activity }
