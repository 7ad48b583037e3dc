description: When does one adopter set off a whole network? (Watts)
premise: There is a new practice that people can adopt. You can see which of the people you know have done so.
params:
  agents: 1000
  degree: { default: 3, description: The mean number of ties. }
  threshold: { default: 0.18, description: The share of one's neighbours who must have adopted. }
clock: { run: 10000 }
stop: quiet >= 1
population: { count: $agents }
network: { random: { degree: $degree } }
schedule: simultaneous
mechanics:
  adoption:
    use: contagion
    states: [waiting, adopted]
    transitions:
      # The share of no neighbours is missing, so the isolated never adopt.
      - from: waiting
        to: adopted
        choice: Adopt it
        rate: neighbours.share(adoption.state == 'adopted') >= $threshold
events:
  - { name: first adopter, at: 0, count: 1, set: { adoption.state: adopted } }
metrics:
  adopted: { share: adoption.state == 'adopted' }
validation:
  verified: Watts's cascade window. Most seeds cascade at degree 3, and none at degree 0.7 or 7.
