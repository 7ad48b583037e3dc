description: Two days in Larkhaven. One person plans a party and one stands for mayor. Who hears, and who comes?
premise: You live in the small town of Larkhaven, and are going about your day.
params:
  talk: { default: true, description: Whether people talk at all. }
  trust: { default: 0.8, description: The chance of believing news at one telling. }
clock: { start: 2027-02-12T05:00, step: 2m, run: 2d }
population: { from: cast-larkhaven }
network: { listed: {}, weight: 3 } # Those whom the cast relates start as friends.
schedule: when-free
mechanics:
  town: { map: larkhaven, home: address, work: job, speed: 0.8 }
  objects: {}
  needs: {}
  feelings:
    topics: { bridge: the bridge }
    start: { bridge: on_bridge }
  routine:
    start: { rises: up, sleeps: bed, starts: clocks_in, shift: hours ?? 0 }
  claims:
    gossip: false # News travels by `talk` alone.
    trust: $trust
    claims:
      party: { text: Ottilie Marsh is holding a lantern party at the Boathouse on Saturday evening., truth: true }
      candidacy: { text: Tobias Renn is standing for mayor., truth: true }
  talk: { enabled: $talk, sociability: chatty }
events:
  - name: the party
    at: 0
    where: name == 'Ottilie Marsh'
    tell: { claim: party, source: her own plans }
    host: { name: party, what: the lantern party, place: The Boathouse, day: 1, time: '18:00', lasts: 3h }
  - { name: the candidacy, at: 0, where: name == 'Tobias Renn', tell: { claim: candidacy, source: his own plans } }
metrics:
  party_aware: { count: knows('party') }
  party_invited: { count: invited('party') && name != 'Ottilie Marsh' }
  party_attendance: { count: came('party') && name != 'Ottilie Marsh' }
  candidacy_aware: { count: knows('candidacy') }
  tie_density: { ties: density }
  activity: { histogram: activity }
