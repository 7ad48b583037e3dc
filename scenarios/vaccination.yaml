extends: epidemic
description: Does an outbreak stay small when people get vaccinated as they see others fall ill?
premise: >-
  An infectious illness is going around. The susceptible can catch it, and those who recover cannot catch it again. A
  vaccine is on offer, which cuts the chance of catching it by a share of $efficacy.
params:
  fear: { default: 5, description: How strongly the share who are ill drives vaccination. }
  efficacy: 0.9
mechanics:
  disease:
    visible: true
    transitions:
      - from: susceptible
        to: infected
        rate: >-
          (vaccine.state == 'vaccinated' ? 1 - $efficacy : 1) *
          (1 - exp(-$r0 * $recovery * neighbours.share(disease.state == 'infected')))
      - { from: infected, to: recovered, rate: $recovery }
  vaccine:
    use: contagion
    states: [unvaccinated, vaccinated]
    transitions:
      - from: unvaccinated
        to: vaccinated
        choice: Get vaccinated
        rate: $fear * neighbours.share(disease.state == 'infected')
metrics:
  vaccinated: { share: vaccine.state == 'vaccinated' }
