description: Do opinions converge or split when people heed only views near their own? (Hegselmann–Krause)
premise: People around you are forming their views on $topic. From time to time you hear what they think.
params:
  agents: 1000
  degree: { default: 10, description: 'The mean number of ties, or all.' }
  confidence: { default: 0.2, description: How far from one's own a view can be and still be heard. }
  start: { default: random, options: [random, even] }
  topic: a tax on carbon
clock: { run: 100 }
population: { count: $agents }
network: { random: { degree: $degree } }
schedule: simultaneous
mechanics:
  opinion:
    confidence: $confidence
    topic: $topic
    start:
      opinion: "$start == 'even' ? id / max(1, count() - 1) : random()"
metrics:
  mean: { mean: opinion.opinion }
  spread: { spread: opinion.opinion }
validation:
  verified: Hegselmann and Krause's model. 50 evenly spaced agents who all hear each other end at 0.303891 and 0.696109.
