params: { side: 100, birds: 200, sight: 5, steps: 100 }
clock: { run: $steps }
population: { count: $birds }
plane: { width: $side, radius: $sight, wrap: true }
schedule: shuffled
mechanics:
  ./flocking.ts: { steps: $steps }
