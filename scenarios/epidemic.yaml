description: How many does an outbreak reach in a well-mixed population? (SIR)
params:
  agents: 10000
  r0: { default: 2, description: How many one case infects while all others are susceptible. }
  recovery: { default: 0.2, description: The chance of recovering in one tick. }
  cases: { default: 10, description: The infected at the start. }
clock: { run: 10000 }
stop: infected == 0
population: { count: $agents }
schedule: simultaneous
mechanics:
  disease:
    use: contagion
    states: [susceptible, infected, recovered]
    transitions:
      - from: susceptible
        to: infected
        rate: 1 - exp(-$r0 * $recovery * neighbours.share(disease.state == 'infected'))
      - { from: infected, to: recovered, rate: $recovery }
events:
  - { name: first cases, at: 0, count: $cases, set: { disease.state: infected } }
metrics:
  infected: { count: disease.state == 'infected' }
  attack_rate: { share: disease.state != 'susceptible' }
validation:
  verified: The attack rate z solves the SIR model's final-size equation, z = 1 − exp(−r0 × z).
