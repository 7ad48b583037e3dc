description: What does a basic income do to consumption, work, prices and inequality?
scenario: economy
seeds: 10
arms:
  none: { set: { basic_income: 0 } }
  500 a month: { set: { basic_income: 500 } }
  1000 a month: { set: { basic_income: 1000 } }
outcomes:
  consumption: { final: consumption }
  unemployment: { final: unemployment }
  prices: { final: price_level }
  inequality: { final: inequality }
  public_goods: { final: public_goods }
