extends: opinion
description: The same question, where random pairs meet and compromise. (Deffuant)
params: { degree: all }
schedule: random-picks
mechanics:
  opinion: { use: deffuant }
validation:
  verified: Deffuant's model ends with about 1 / (2 × confidence) major clusters.
