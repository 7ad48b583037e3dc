extends: city
description: Three days in the city, with a storm on the second. How far do visits fall, and do they recover?
params:
  days: 3
  weather: { default: storm, options: [clear, rain, storm], description: The weather on the second day. }
events:
  - { name: landfall, at: 1d, weather: $weather }
  - { name: all clear, at: 2d, weather: clear }
