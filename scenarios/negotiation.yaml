description: Do a buyer and a seller, each with a private limit, find the deal that is there to be had?
premise: You are at a market for second-hand boats, and want to do as well for yourself as you can.
params:
  pairs: 1
  cost: { default: 60, description: 'The least that a seller can take without a loss, give or take 5.' }
  worth: { default: 100, description: 'What the boat is worth to a buyer, give or take 5.' }
  rounds: { default: 6, description: How many prices each can name. }
  concession: { default: 10, description: 'On rules: how far each gives way in a round.' }
stop: open_plays == 0
population:
  - count: $pairs
    fields: { name: { names: any }, sells: true, limit: '$cost + integer(-5, 5)' }
  - count: $pairs
    fields: { name: { names: any }, sells: false, limit: '$worth + integer(-5, 5)' }
schedule: simultaneous
mechanics:
  scenes:
    script:
      haggle:
        premise: >-
          A seller and a buyer take turns to name a price for a rowing boat. As soon as the buyer's price is at least
          the seller's, the boat is sold halfway between the two. With no deal, neither gains anything.
        order: in-turn
        rounds: $rounds
        number: { min: 1, max: 1000 }
        talk: true
        until: answerOf('buyer') >= answerOf('seller')
        ending: The boat was sold for {floor(total() / 2)} coins.
        parts:
          seller:
            who: sells
            count: 1
            public: true
            premise: A boatyard would give you {limit} coins for the boat.
            goal: Sell for as much over that as you can.
            ask: What price do you ask?
            payoff: "answerOf('buyer') >= answer ? floor(total() / 2) - limit : 0"
            rule: max(limit, (answer ?? limit + 60) - $concession)
            says: [She is sound and dry., You will not find a better one.]
          buyer:
            who: '!sells'
            count: 1
            public: true
            premise: The boat is worth {limit} coins to you.
            goal: Buy for as much under that as you can.
            ask: What price do you offer?
            payoff: "answer >= answerOf('seller') ? limit - floor(total() / 2) : 0"
            rule: min(limit, (answer ?? limit - 60) + $concession)
            says: [She needs a coat of paint., I have seen cheaper.]
  ledger: { start: { money: 1000 } }
metrics:
  deals: { share: settled }
  price: { mean: floor(total() / 2), where: settled }
  gains: { sum: score }
