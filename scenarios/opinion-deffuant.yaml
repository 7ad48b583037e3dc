extends: opinion
description: The same question, where random pairs meet and compromise. (Deffuant)
params: { degree: all }
schedule: random-picks
mechanics:
  opinion: { use: deffuant }
