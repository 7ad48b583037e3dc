description: Which holds a lie back more, a ban on those who pass it on or a ban on their ties?
scenario: microblog-bans
seeds: 20
arms:
  none: { set: { ban: none } }
  sender: { set: { ban: sender } }
  ties: { set: { ban: ties } }
outcomes:
  believing: { final: believing }
  banned: { final: banned }
