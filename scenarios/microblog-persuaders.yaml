extends: microblog
description: Everyone follows two persuading bots, of their own side or of the other. Do views move apart or together?
params:
  agents: 1000
  influence: 0.05
  persuaders: { default: like-minded, options: [none, like-minded, opposing], description: Whose bots people follow. }
population:
  - { name: people, count: $agents, fields: { name: { names: any }, persuader: false } }
  - { name: bots, count: 20, fields: { name: { names: any }, persuader: true } }
mechanics:
  platform:
    start: { bot: persuader, stance: 'persuader ? (id % 2 == 0 ? 1 : -1) : uniform(-1, 1)' }
    posting: 'persuader ? 1 : 0.1'
    following: 0
    tolerance: 2
events:
  - name: follow the bots
    at: 0
    where: "!persuader && $persuaders != 'none'"
    tie: { count: 2, to: "persuader && ((stance > 0) == (me.stance > 0)) == ($persuaders == 'like-minded')" }
metrics:
  firmness: { mean: abs(stance), where: '!persuader' }
