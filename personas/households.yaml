# People of all ages who live together. The figures are illustrative, and come from no census or survey.
count: 1000
households:
  size: { choice: { 1: 0.3, 2: 0.33, 3: 0.16, 4: 0.14, 5: 0.07 } }
  shared: [district, household_age, household_income, tenure]
fields:
  district: { quota: { centre: 0.3, suburb: 0.5, village: 0.2 } }
  # The age of the first member. The second is a partner, and the others are their children.
  household_age: 'household_size > 2 ? integer(28, 55) : integer(20, 88)'
  household_income: 'round(lognormal(household_size > 1 ? 52000 : 28000, 0.5))'
  tenure: { choice: { owner: household_income / 30000, renter: 1 } }
  gender: [female, male]
  name: { names: any, gender: gender }
  age: >-
    household_member == 1 ? household_age
    : household_member == 2 ? max(18, household_age + integer(-5, 5))
    : integer(0, min(17, household_age - 23))
