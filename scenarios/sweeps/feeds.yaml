description: How does the ranking of a feed change who follows whom, who is heard, and how far views part?
scenario: microblog
ticks: 72
seeds: 10
arms:
  chronological: { set: { feed: chronological } }
  hot: { set: { feed: hot } }
  interest: { set: { feed: interest } }
  engagement: { set: { feed: engagement } }
  bridging: { set: { feed: bridging } }
  random: { set: { feed: random } }
outcomes:
  ei_index: { final: ei_index }
  attention_gini: { final: attention_gini }
  follower_gini: { final: follower_gini }
  polarisation: { final: polarisation }
