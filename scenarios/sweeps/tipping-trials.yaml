description: Does the naming game tip where people did? Each arm has the size, minority and length of one human trial.
scenario: tipping
seeds: 100
baseline: none
outcomes:
  adoption: { final: converted, takeoff: 0.5 }
source: >-
  the share who used the new name in each trial's last round. Centola, Becker, Brackbill and Baronchelli (2018),
  Experimental evidence for tipping points in social convention, Science; data through foroveralls/pareto_tipping,
  CC BY 4.0.
arms:
  5 of 30: { set: { agents: 30, committed: 0.1667 }, ticks: 44, observed: { adoption: 0 } }
  4 of 21: { set: { agents: 21, committed: 0.1905 }, ticks: 30, observed: { adoption: 0.0667 } }
  5 of 26: { set: { agents: 26, committed: 0.1923 }, ticks: 52, observed: { adoption: 0.0526 } }
  4 of 20: { set: { agents: 20, committed: 0.2 }, ticks: 41, observed: { adoption: 0 } }
  6 of 29: { set: { agents: 29, committed: 0.2069 }, ticks: 42, observed: { adoption: 0.08 } }
  5 of 20: { set: { agents: 20, committed: 0.25 }, ticks: 37, observed: { adoption: 0.9333 } }
  8 of 30: { set: { agents: 30, committed: 0.2667 }, ticks: 46, observed: { adoption: 0.75 } }
  8 of 29: { set: { agents: 29, committed: 0.2759 }, ticks: 57, observed: { adoption: 0.6957 } }
  5 of 18: { set: { agents: 18, committed: 0.2778 }, ticks: 26, observed: { adoption: 1 } }
  8 of 26: { set: { agents: 26, committed: 0.3077 }, ticks: 39, observed: { adoption: 1 } }
