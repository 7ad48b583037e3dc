description: People farm, bake, study and take jobs, and trade through pools. Who gets ahead? (AIvilization)
premise: >-
  You live in a small town, where each round is an hour. Work uses energy, which food and rest bring back. You want to
  be well off at the end of ten days.
params:
  agents: 100
  study: { default: 1, description: 'On rules: how strongly the ambitious are drawn to study.' }
clock: { step: 1h, run: 10d }
population:
  count: $agents
  fields:
    ambition: uniform(0, 1)
schedule: { shuffled: { where: missing(task) } } # The busy take no turn.
mechanics:
  production:
    tasks:
      rest: { outputs: { energy: 4 }, takes: 6, appeal: 'energy < 2 ? 1 : 0' }
      eat: { inputs: { bread: 1 }, outputs: { energy: 6 }, appeal: 'energy < 4 ? 100 : 0' }
      farm: { inputs: { energy: 2 }, outputs: { grain: 3 }, takes: 3, appeal: price('grain') }
      bake:
        inputs: { grain: 3, energy: 1 }
        outputs: { bread: 2 }
        takes: 2
        appeal: price('bread') - 1.5 * price('grain')
      study: { inputs: { money: 10, energy: 1 }, teaches: 1, takes: 3, appeal: 20 * $study * ambition * ambition }
      porter: { inputs: { energy: 3 }, wage: 16, takes: 4, appeal: 4 }
      clerk: { inputs: { energy: 2 }, wage: 40, takes: 4, rank: 0.5, appeal: 10 }
      engineer: { inputs: { energy: 2 }, wage: 100, takes: 4, rank: 0.85, appeal: 25 }
  pools:
    goods:
      grain: { units: 2000, price: 4, keep: 3 }
      bread: { units: 2000, price: 12, keep: 1 }
  ledger: { goods: [grain, bread, energy], tax: 0.1, dividend: true, period: 24, start: { money: 100, energy: 10 } }
metrics:
  net_worth: { mean: worth(), by: "ambition > 0.5 ? 'ambitious' : 'content'" }
  inequality: { gini: worth() }
  doing: { histogram: task }
