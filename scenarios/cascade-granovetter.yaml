description: Can one person's threshold decide whether a whole crowd joins in? (Granovetter)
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
    states: [waiting, adopted]
    transitions:
      - from: waiting
        to: adopted
        choice: Join in
        rate: neighbours.count(adoption.state == 'adopted') >= threshold
metrics:
  adopted: { share: adoption.state == 'adopted' }
