# Larkhaven, a small town on a lake. Lengths are metres, and y runs down.
paths:
  High Street: [[0, 110], [360, 110]]
  Orchard Lane: [[60, 110], [60, 40], [300, 40], [300, 110]]
  Church Walk: [[180, 40], [180, 62]]
  Ferry Road: [[180, 110], [180, 186]]
  The Quay: [[60, 110], [60, 186], [300, 186], [300, 110]]
places:
  Lark Water: { type: water, at: [0, 216], size: [360, 34] }
  The Orchards: { type: field, at: [0, 8], size: [52, 66] }
  Long Meadow: { type: field, at: [308, 8], size: [52, 66] }

  Market Square:
    type: square
    at: [152, 62]
    size: [56, 44]
    appeal: 2
    objects:
      noticeboard: { for: leisure, states: [full of old notices, being read] }
  The Copper Kettle:
    type: cafe
    at: [112, 82]
    size: [34, 24]
    open: 7:00-18:00
    appeal: 3
    objects:
      coffee machine: { for: work, states: [quiet, hissing] }
      window table: { for: eat, states: [free, taken] }
  Town Hall:
    type: workplace
    at: [214, 78]
    size: [40, 28]
    open: 9:00-17:00
    objects:
      register: { for: work, states: [shut, open] }
  Bakery:
    type: shop
    at: [68, 84]
    size: [38, 22]
    open: 7:00-14:00
    appeal: 2
    places:
      counter: { for: [shop, work] }
      bakehouse:
        for: [eat]
        objects:
          oven: { states: [warm, roaring] }
  Library:
    type: library
    at: [260, 82]
    size: [34, 24]
    open: 10:00-19:00
    objects:
      armchair: { for: leisure, states: [empty, taken] }
  General Store: { type: shop, at: [68, 114], size: [34, 22], open: 8:00-19:00, appeal: 2 }
  Surgery: { type: workplace, at: [108, 114], size: [28, 20], open: 8:30-16:30 }
  The Gazette:
    type: workplace
    at: [142, 114]
    size: [32, 20]
    open: 9:00-17:00
    objects:
      printing press: { for: work, states: [still, clattering] }
  The Drowned Bell:
    type: pub
    at: [186, 114]
    size: [46, 26]
    open: 12:00-23:00
    appeal: 3
    places:
      bar:
        for: [socialise, work]
        objects:
          piano: { for: socialise, states: [shut, being played] }
      dining room: { for: [eat] }
  School: { type: school, at: [250, 114], size: [44, 26], open: 8:00-16:00 }
  Willow Green:
    type: park
    at: [68, 146]
    size: [106, 36]
    open: 6:00-21:00
    objects:
      chess table: { for: leisure, states: [set for a game, in play] }
  Boatyard:
    type: workplace
    at: [250, 190]
    size: [50, 26]
    open: 8:00-16:00
    objects:
      steam box: { for: work, states: [cold, steaming] }
  The Boathouse:
    type: hall
    at: [158, 190]
    size: [44, 26]
    for: [] # Nobody drops in: people come only when something is on.
    objects:
      paper lanterns: { for: socialise, states: [in their box, lit] }

  Pear Tree Cottage:
    {
      type: home,
      at: [68, 16],
      size: [30, 20],
      places: &rooms { kitchen: { for: [eat, rest, leisure] }, bedroom: { for: [sleep] } },
    }
  The Old Forge: { type: home, at: [116, 16], size: [30, 20], places: *rooms }
  The Manse: { type: home, at: [162, 12], size: [36, 24], places: *rooms }
  Beehive House: { type: home, at: [214, 16], size: [30, 20], places: *rooms }
  Meadow View: { type: home, at: [262, 16], size: [30, 20], places: *rooms }
  Thimble Cottage: { type: home, at: [90, 44], size: [28, 18], places: *rooms }
  The Dovecote: { type: home, at: [240, 44], size: [28, 18], places: *rooms }
  West Lodge: { type: home, at: [14, 86], size: [32, 20], places: *rooms }
  The Tollhouse: { type: home, at: [316, 86], size: [30, 20], places: *rooms }
  Reed Cottage: { type: home, at: [26, 140], size: [30, 20], places: *rooms }
  The Net Loft: { type: home, at: [204, 162], size: [32, 20], places: *rooms }
  Heron House: { type: home, at: [304, 142], size: [32, 22], places: *rooms }
  Ferry Cottage: { type: home, at: [84, 190], size: [30, 20], places: *rooms }
