description: How large must a committed minority be to overturn a convention? (Centola's naming game)
premise: >-
  Where you live there are two names for one thing, which are called here the old and the new. You meet people one at a
  time, and use one of the names.
params:
  agents: 1000
  committed: { default: 0.25, description: The share who always say the new name. }
  memory: 12
clock: { run: 1000 }
population: { count: $agents }
schedule: random-picks
mechanics:
  naming-game: { memory: $memory }
events:
  - name: the minority commits
    at: 0
    share: $committed
    set: { naming_game.committed: true, naming_game.name: new }
validation:
  against: >-
    the last round of ten trials with groups of 18 to 30 people (Centola, Becker, Brackbill and Baronchelli, 2018), in the
    sweep tipping-trials.
  result: >-
    a partial fit. Like the people, it holds its convention against minorities of up to 21%. Near 25% it turns more slowly
    than they did. The rule is that paper's own model, so this is no independent test, and larger groups are untested.
  verified: As in that paper's model, a minority of 23% fails and one of 25% wins.
