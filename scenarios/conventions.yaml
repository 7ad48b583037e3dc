description: Does a shared name emerge when people only ever meet in pairs? (the naming game)
premise: >-
  You are playing a game of many rounds. In each round you have a partner, and you both pick a name without seeing the
  other's pick. You want as many points as you can get.
params:
  agents: 24
  memory: { default: 5, description: How many of its last rounds an agent recalls. }
clock: { run: 40 }
population: { count: $agents }
schedule: simultaneous
mechanics:
  convention:
    names: [F, J, K, M, Q, R, T, W, X, Z]
    memory: $memory
# The game shows each player its last rounds, so the mind adds no memory of its own.
llm: { memory: 0 }
