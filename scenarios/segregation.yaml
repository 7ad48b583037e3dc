description: How segregated does a town get when everyone wants only a few like neighbours? (Schelling)
premise: You live in a town that is home to two groups of people. Some homes are vacant, and you are free to move.
params:
  size: { default: 100, description: The side of the grid. }
  wanted: { default: 0.3, description: The share of like neighbours that each wants. }
  empty: { default: 0.1, description: The share of homes that are empty. }
clock: { run: 200 }
stop: quiet >= 1
population:
  count: round($size * $size * (1 - $empty))
grid: { width: $size }
schedule: shuffled
mechanics:
  segregation:
    wanted: $wanted
    start:
      group: "id % 2 == 0 ? 'red' : 'blue'"
validation:
  verified: Schelling's model. A wish for 30% like neighbours takes similarity from 0.50 to about 0.75.
