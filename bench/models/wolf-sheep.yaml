params: { side: 25, sheep: 60, wolves: 40, regrowth: 20, sheepBreeding: 0.2, wolfBreeding: 0.1, steps: 100 }
clock: { run: $steps }
population:
  - { kind: sheep, count: $sheep }
  - { kind: wolf, count: $wolves }
grid: { width: $side, shared: true }
schedule:
  - shuffled: { kind: sheep }
  - shuffled: { kind: wolf }
mechanics:
  ./wolf-sheep.ts: { regrowth: $regrowth, sheepBreeding: $sheepBreeding, wolfBreeding: $wolfBreeding, steps: $steps }
metrics:
  sheep: { count: kind == 'sheep' }
  wolves: { count: kind == 'wolf' }
