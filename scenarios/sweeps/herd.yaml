description: Does a first vote, given at random, change the score that people then give? The feed ignores scores.
scenario: forum
set: { feed: newest }
seeds: 20
arms:
  no herding: { set: { herding: 0 } }
  herding: { set: { herding: 0.3 } }
outcomes:
  up: { final: up_effect }
  down: { final: down_effect }
