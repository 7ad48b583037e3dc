extends: rumour
description: Does a rumour take off sooner when it starts with the best-connected?
params:
  trust: 0.1
  degree: null
  links: { default: 3, description: The ties that each newcomer makes as the network grows. }
  start: hubs
network: { scale-free: { links: $links } }
