# For your own study: populace init announcement, and edit the params, the premise and the questions.
description: Which wording of an announcement wins most support, once people have talked it over?
premise: You live in a small town. You hear local news from the council and from the people you know.
params:
  people:
    { default: residents, description: A CSV or Excel file with a row for each person. The shipped people are made up. }
  question: How do you feel about a charge for driving into the town centre?
  wording_a: From June, driving into the town centre will cost 3 pounds a day. All of it will pay for more buses.
  wording_b: From June, driving into the town centre will cost 3 pounds a day, to cut the fumes that children breathe.
  wording_c: From June, driving into the town centre will cost 3 pounds a day. Those who do not pay will be fined.
  # Rules cannot read. On rules a wording matters only through these numbers, which are made up, so the result by
  # wording just reflects them. With --mind llm the model reads the words, and these four are not used.
  effect_a: { default: 0.8, description: 'On rules: the steps of support that believing wording A adds.' }
  effect_b: { default: 0.4, description: 'On rules: the same for wording B.' }
  effect_c: { default: -0.5, description: 'On rules: the same for wording C.' }
  leaning: { default: 'normal(3, 0.8)', description: 'On rules: support beforehand, from 1 to 5. It can be a column.' }
  trust: { default: 0.7, description: The chance that one hearing convinces. }
  talk: { default: 0.04, description: "On rules: a believer's chance of passing it on in a day." }
  degree: { default: 4, description: How many others each person talks to. }
clock: { step: 1d, run: 5d }
population:
  from: $people
  fields:
    wording: { quota: { A: 1, B: 1, C: 1, none: 1 } }
    first_leaning: $leaning
persona: [all columns]
network: { small-world: { degree: $degree, rewire: 0.2 } }
schedule: simultaneous
mechanics:
  claims:
    trust: $trust
    talk: $talk
    claims:
      A: { text: $wording_a, source: the council }
      B: { text: $wording_b, source: the council }
      C: { text: $wording_c, source: the council }
events:
  - { name: wording A, at: 1d, where: wording == 'A', tell: { claim: A, believe: false } }
  - { name: wording B, at: 1d, where: wording == 'B', tell: { claim: B, believe: false } }
  - { name: wording C, at: 1d, where: wording == 'C', tell: { claim: C, believe: false } }
surveys:
  attitudes:
    waves: { before: 0, after: 5d }
    by: wording
    items:
      support:
        ask: $question
        scale: [Strongly against, Against, Neither, In favour, Strongly in favour]
        rule: >-
          clamp(first_leaning + $effect_a * believes('A') + $effect_b * believes('B') + $effect_c * believes('C'), 1, 5)
      heard:
        ask: Have you heard any recent announcement from the council?
        choice: ['Yes', 'No']
        rule: knows('A') || knows('B') || knows('C')
metrics:
  aware: { share: knows('A') || knows('B') || knows('C'), by: wording }
