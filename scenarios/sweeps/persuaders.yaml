description: Do like-minded persuaders make views firmer, and opposing ones milder?
scenario: microblog-persuaders
seeds: 10
arms:
  none: { set: { persuaders: none } }
  like-minded: { set: { persuaders: like-minded } }
  opposing: { set: { persuaders: opposing } }
outcomes:
  firmness: { change: firmness }
  polarisation: { final: polarisation }
