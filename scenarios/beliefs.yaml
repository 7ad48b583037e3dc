description: Do people come to agree on a statement when they see only where their contacts stand? (Belief Coevolution)
premise: You think about a statement from time to time, and each time you hear where the people you talk to stand on it.
params:
  agents: 48
  degree: { default: 8, description: 'The mean number of ties, or all.' }
  openness: { default: 0.5, description: 'On rules: the chance that someone of middling trust follows the plurality.' }
  statement: Most people would get more done in a working week of four days.
clock: { run: 10 }
population: { from: adults, count: $agents }
persona: [name, age, gender, education, work]
network: { random: { degree: $degree } }
schedule: simultaneous
mechanics:
  belief:
    statement: $statement
    openness: min(1, 2 * trust * $openness)
metrics:
  agree: { share: stance == 'agree' }
  disagree: { share: stance == 'disagree' }
  unsure: { share: stance == 'unsure' }
