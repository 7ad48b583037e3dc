description: How do colonies that start alike part ways under different constitutions?
scenario: colony
seeds: 10
arms:
  seven in ten: { set: { threshold: 0.7 } }
  half: { set: { threshold: 0.5 } }
  unanimity: { set: { threshold: 1 } }
  no proposals: { set: { initiative: 0 } }
outcomes:
  alive: { final: alive }
  thefts: { final: thefts }
  explored: { final: explored }
  questions: { final: questions }
  amendments: { final: amendments }
  inequality: { final: inequality }
