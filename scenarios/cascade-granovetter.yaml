description: Can one person's threshold decide whether a whole crowd joins in? (Granovetter)
premise: You are in a crowd, and a protest may be about to begin. You can see who has joined it.
persona: { threshold: 'How many others must have joined before you feel ready to:' }
params:
  agents: 100
  gap: { default: false, description: 'Whether the one who needs 1 other to have joined needs 2 instead.' }
clock: { run: 100000 }
stop: quiet >= 1
population:
  count: $agents
  fields:
    threshold: '$gap && id == 1 ? 2 : id'
schedule: simultaneous
mechanics:
  adoption:
    use: contagion
    states: [watching, joined]
    transitions:
      - from: watching
        to: joined
        choice: Join in
        rate: neighbours.count(adoption.state == 'joined') >= threshold
metrics:
  adopted: { share: adoption.state == 'joined' }
validation:
  verified: Granovetter's example. All 100 join, and with one threshold raised only one does.
