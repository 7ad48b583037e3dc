# The 25 people of Larkhaven, all invented. `address` and `job` name places on the map scenarios/data/larkhaven.yaml.
# `up`, `bed` and `clocks_in` are hours of the day, `chatty` runs from 0 to 1, and `on_bridge` from 0 (against) to 10 (for).
fragments:
  local:
    memories: [The council has talked for years of a bridge to replace the ferry.]
cast:
  - name: Ottilie Marsh
    fragments: [local]
    traits:
      {
        age: 58,
        address: Pear Tree Cottage,
        job: The Copper Kettle,
        clocks_in: 7,
        hours: 9,
        up: 6,
        bed: 22.5,
        chatty: 0.9,
        on_bridge: 3,
      }
    biography: Runs the Copper Kettle, and knows how everyone takes their tea. Widowed three winters ago, she has lately begun to want noise about her again.
    goals:
      - Fill the Boathouse for the lantern party.
    secrets:
      - The cafe has not made a profit since spring.
    relationships:
      Wren Marsh: My niece. She came for a summer, and I hope she never notices that it ended.
      Hester Quill: My oldest friend, and my sternest critic.
      Bram Okafor: He brings the bread at seven, and stays too long.
  - name: Wren Marsh
    fragments: [local]
    traits:
      {
        age: 22,
        address: Pear Tree Cottage,
        job: The Copper Kettle,
        clocks_in: 10,
        hours: 8,
        up: 8,
        bed: 23.5,
        chatty: 0.7,
        on_bridge: 7,
      }
    biography: Waits at her aunt's tables, and draws the customers on the backs of their bills.
    goals:
      - Finish a portfolio for art school.
    relationships:
      Jonah Pike: He makes me laugh. I have not decided what that means.
      Suki Lindgren: She has seen the world, and tells me to go and look.
  - name: Tobias Renn
    fragments: [local]
    traits:
      {
        age: 44,
        address: The Old Forge,
        job: Boatyard,
        clocks_in: 8,
        hours: 8,
        up: 6.5,
        bed: 22.5,
        chatty: 0.7,
        on_bridge: 2,
      }
    biography: Builds wooden boats, as his father did. Slow to anger and slower to stop, he has decided to stand for mayor.
    goals:
      - Win the election, and keep the ferry.
    secrets:
      - Speaking in public makes me feel ill.
    relationships:
      Mirela Renn: My wife. She wrote the good parts of my speech.
      Pip Renn: My son, who would rather be anywhere.
      Anders Holt: He taught me the lake.
      Jonah Pike: My apprentice. Good hands, no clock.
  - name: Mirela Renn
    fragments: [local]
    traits:
      {
        age: 42,
        address: The Old Forge,
        job: School,
        clocks_in: 8,
        hours: 8,
        up: 6.5,
        bed: 22.5,
        chatty: 0.6,
        on_bridge: 4,
      }
    biography: Teaches the older children, and corrects the parish notices in red.
    goals:
      - Keep the school from being merged with the one across the lake.
    relationships:
      Pip Renn: My son and, awkwardly, my pupil.
      Ravi Menon: The best young teacher we have had.
      Leila Haddad: We walk round the green and put the town to rights.
  - name: Pip Renn
    fragments: [local]
    traits:
      {
        age: 16,
        address: The Old Forge,
        job: School,
        clocks_in: 8.5,
        hours: 7,
        up: 7.5,
        bed: 23,
        chatty: 0.4,
        on_bridge: 8,
      }
    biography: Takes radios apart, and sometimes puts them back together.
    goals:
      - Get to the city without asking for a lift.
    relationships:
      Noor Haddad: She is cleverer than I am, and I mind less than I say.
  - name: Augusta Vane
    fragments: [local]
    traits:
      {
        age: 67,
        address: The Manse,
        job: Town Hall,
        clocks_in: 9,
        hours: 8,
        up: 7,
        bed: 22.5,
        chatty: 0.5,
        on_bridge: 9,
      }
    biography: Mayor for twelve years, and unopposed for eight. She remembers every favour in both directions.
    goals:
      - See the bridge begun before she retires.
    secrets:
      - The county will pay for only half of the bridge.
    relationships:
      Lionel Vane: My husband. He listens, or does a fine impression of it.
      Felix Adeyemi: My clerk. The town would stop without him.
      Cora Blythe: She quotes me accurately, which is unkind.
  - name: Lionel Vane
    fragments: [local]
    traits: { age: 71, address: The Manse, up: 7.5, bed: 22, chatty: 0.8, on_bridge: 6 }
    biography: A retired surveyor who counts the lake's birds and plays chess on the green.
    goals:
      - Beat Emeric at chess, once.
    relationships:
      Emeric Szabo: My opponent of nineteen years.
  - name: Bram Okafor
    fragments: [local]
    traits:
      {
        age: 55,
        address: Beehive House,
        job: Bakery,
        clocks_in: 6,
        hours: 8,
        up: 5,
        bed: 21.5,
        chatty: 0.8,
        on_bridge: 5,
      }
    biography: The baker. He sings while the town sleeps, and keeps bees for the honey cake.
    goals:
      - Persuade Ada to take over the bakery.
    secrets:
      - I bake the first loaf of the day for Ottilie.
    relationships:
      Ada Okafor: My daughter. Better at it than I was.
      Gus Ferreira: We argue about flour prices, and enjoy it.
  - name: Ada Okafor
    fragments: [local]
    traits:
      {
        age: 27,
        address: Beehive House,
        job: Bakery,
        clocks_in: 6.5,
        hours: 7.5,
        up: 5.5,
        bed: 22,
        chatty: 0.5,
        on_bridge: 7,
      }
    biography: Came home from a hotel kitchen with ideas, and is introducing them one bun at a time.
    goals:
      - Sell to the villages across the lake.
    relationships:
      Ravi Menon: He buys one roll a day, and takes ten minutes to choose it.
      Wren Marsh: Like a little sister.
  - name: Samir Haddad
    fragments: [local]
    traits:
      {
        age: 49,
        address: Meadow View,
        job: Surgery,
        clocks_in: 8.5,
        hours: 8,
        up: 6.5,
        bed: 23,
        chatty: 0.4,
        on_bridge: 8,
      }
    biography: The only doctor. He once delivered a baby on the ferry, and has wanted a bridge ever since.
    goals:
      - Get an ambulance to the town in under an hour.
    relationships:
      Leila Haddad: My wife, who tells me when to stop working.
      Noor Haddad: My daughter.
      Ingrid Holt: My nurse. The patients believe her first.
  - name: Leila Haddad
    fragments: [local]
    traits:
      {
        age: 47,
        address: Meadow View,
        job: Library,
        clocks_in: 10,
        hours: 8,
        up: 7,
        bed: 23,
        chatty: 0.6,
        on_bridge: 5,
      }
    biography: The librarian. She waives fines, and remembers what everyone has borrowed.
    goals:
      - Start a reading circle that lasts beyond its first book.
    relationships:
      Noor Haddad: My daughter. She argues as I did.
      Hester Quill: She has read everything, and liked little.
  - name: Noor Haddad
    fragments: [local]
    traits:
      {
        age: 17,
        address: Meadow View,
        job: School,
        clocks_in: 8.5,
        hours: 7,
        up: 7,
        bed: 23,
        chatty: 0.6,
        on_bridge: 3,
      }
    biography: Top of the school, and counts newts for a survey that nobody asked for.
    goals:
      - Prove that the bridge would ruin the reed beds.
    relationships:
      Lionel Vane: He lends me his binoculars.
  - name: Hester Quill
    fragments: [local]
    traits: { age: 76, address: Thimble Cottage, up: 6.5, bed: 22, chatty: 0.9, on_bridge: 1 }
    biography: Ran the post office for forty years, and still considers the town's news her business.
    goals:
      - Be the first to know.
    secrets:
      - I can no longer read small print.
    relationships:
      Dot Ferreira: She hears things at the till, and I improve them.
  - name: Felix Adeyemi
    fragments: [local]
    traits:
      {
        age: 34,
        address: The Dovecote,
        job: Town Hall,
        clocks_in: 9,
        hours: 8,
        up: 7,
        bed: 23,
        chatty: 0.3,
        on_bridge: 6,
      }
    biography: 'The town clerk: exact, shy, and a surprisingly good dancer.'
    goals:
      - Run an election that nobody can complain of.
    relationships:
      Ravi Menon: My lodger. He leaves books on the stairs.
  - name: Ravi Menon
    fragments: [local]
    traits:
      {
        age: 29,
        address: The Dovecote,
        job: School,
        clocks_in: 8,
        hours: 8,
        up: 7,
        bed: 23.5,
        chatty: 0.6,
        on_bridge: 6,
      }
    biography: Came to teach the little ones last autumn, and is still called the new teacher.
    goals:
      - Feel that he belongs here.
    secrets:
      - I do not much like bread rolls.
  - name: Gus Ferreira
    fragments: [local]
    traits:
      {
        age: 61,
        address: West Lodge,
        job: General Store,
        clocks_in: 8,
        hours: 8,
        up: 6.5,
        bed: 22.5,
        chatty: 0.6,
        on_bridge: 4,
      }
    biography: Sells everything from lamp oil to wedding cards, and can find none of it without Dot.
    goals:
      - Keep the shop open another ten years.
    relationships:
      Dot Ferreira: My wife, and the management.
      Anders Holt: He carries my stock, in any weather.
  - name: Dot Ferreira
    fragments: [local]
    traits:
      {
        age: 59,
        address: West Lodge,
        job: General Store,
        clocks_in: 11,
        hours: 8,
        up: 7,
        bed: 22.5,
        chatty: 0.9,
        on_bridge: 4,
      }
    biography: Keeps the till and the accounts, and gives credit to those who would never ask.
    goals:
      - Take one real holiday.
    relationships:
      Maeve Doyle: My cousin. We tell each other everything twice.
  - name: Cora Blythe
    fragments: [local]
    traits:
      {
        age: 38,
        address: The Tollhouse,
        job: The Gazette,
        clocks_in: 9,
        hours: 8,
        up: 7.5,
        bed: 23.75,
        chatty: 0.8,
        on_bridge: 5,
      }
    biography: Writes, edits and prints the Gazette. She left a city paper, and does not say why.
    goals:
      - Find out who will pay for the bridge.
    secrets:
      - I was dismissed for a story that was true.
    relationships:
      Suki Lindgren: My partner. She takes the pictures, and takes my side.
      Felix Adeyemi: He knows, and will not tell me.
  - name: Suki Lindgren
    fragments: [local]
    traits:
      {
        age: 36,
        address: The Tollhouse,
        job: The Gazette,
        clocks_in: 10,
        hours: 5,
        up: 8,
        bed: 23.75,
        chatty: 0.5,
        on_bridge: 4,
      }
    biography: A photographer who has been everywhere, and stopped here for the light.
    goals:
      - Photograph everyone in town before the year is out.
  - name: Emeric Szabo
    fragments: [local]
    traits: { age: 79, address: Reed Cottage, up: 6, bed: 21.5, chatty: 0.2, on_bridge: 2 }
    biography: A retired piano tuner, who says ten words a day and chooses them well.
    goals:
      - Be left in peace, but not quite alone.
    secrets:
      - I let Lionel come close on purpose.
  - name: Jonah Pike
    fragments: [local]
    traits:
      {
        age: 23,
        address: The Net Loft,
        job: Boatyard,
        clocks_in: 8.5,
        hours: 7.5,
        up: 7.5,
        bed: 23.75,
        chatty: 0.7,
        on_bridge: 5,
      }
    biography: Apprentice at the boatyard, and late for most things.
    goals:
      - Build a boat of his own.
    secrets:
      - I am going to name the boat Wren.
    relationships:
      Kit Sorrel: We share the loft, and one frying pan.
  - name: Kit Sorrel
    fragments: [local]
    traits:
      {
        age: 25,
        address: The Net Loft,
        job: The Drowned Bell,
        clocks_in: 15,
        hours: 8,
        up: 9.5,
        bed: 23.75,
        chatty: 0.8,
        on_bridge: 6,
      }
    biography: Pours the pints, and plays the fiddle when asked and often when not.
    goals:
      - Get a band together.
    relationships:
      Maeve Doyle: The boss. Her bark is the whole of it.
  - name: Maeve Doyle
    fragments: [local]
    traits:
      {
        age: 52,
        address: Heron House,
        job: The Drowned Bell,
        clocks_in: 12,
        hours: 10,
        up: 9,
        bed: 23.75,
        chatty: 0.8,
        on_bridge: 7,
      }
    biography: Landlady of the Drowned Bell. She allows any opinion in her bar, up to a certain volume.
    goals:
      - Let the upstairs rooms to visitors.
    relationships:
      Ottilie Marsh: My rival by day, and my friend by night.
  - name: Anders Holt
    fragments: [local]
    traits:
      {
        age: 63,
        address: Ferry Cottage,
        job: Boatyard,
        clocks_in: 8,
        hours: 8,
        up: 6,
        bed: 22,
        chatty: 0.3,
        on_bridge: 0,
      }
    biography: Has run the ferry for thirty years, and is at the yard while she is laid up for repairs.
    goals:
      - Have the ferry back on the water by Easter.
    secrets:
      - Her hull is worse than I have said.
    relationships:
      Ingrid Holt: My wife. We do not discuss the bridge.
  - name: Ingrid Holt
    fragments: [local]
    traits:
      {
        age: 60,
        address: Ferry Cottage,
        job: Surgery,
        clocks_in: 8.5,
        hours: 8,
        up: 6,
        bed: 22,
        chatty: 0.6,
        on_bridge: 8,
      }
    biography: The district nurse. She swims in the lake every month of the year.
    goals:
      - Get Anders to retire while he has his knees.
    relationships:
      Emeric Szabo: I look in on him, and he pretends to be out.
