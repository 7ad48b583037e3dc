# An online community in which a few write most of the posts. The figures are illustrative, and come from no study.
- name: lurkers
  count: 900
  fields:
    role: [lurker]
    name: { names: any }
    posts_per_day: gamma(0.5, 0.04)
    stance: beta(4, 4)
- name: contributors
  count: 90
  fields:
    role: [contributor]
    name: { names: any }
    posts_per_day: gamma(2, 0.4)
    stance: beta(2, 2)
- name: regulars
  count: 10
  fields:
    role: [regular]
    name: { names: any }
    posts_per_day: pareto(5, 2.5)
    stance: beta(0.7, 0.7)
