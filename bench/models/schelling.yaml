params: { side: 40, agents: 1000, radius: 1, wanted: 3, steps: 20 }
clock: { run: $steps }
population: { count: $agents }
grid: { width: $side, radius: $radius }
schedule: shuffled
mechanics:
  ./schelling.ts: { wanted: $wanted, steps: $steps }
