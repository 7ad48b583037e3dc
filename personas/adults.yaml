# Adults of no particular country. The figures are illustrative, and come from no census or survey.
count: 1000
fields:
  gender: { quota: { female: 0.51, male: 0.49 } }
  name: { names: any, gender: gender }
  age: floor(truncatedNormal(45, 20, 18, 91))
  age_band: { bands: age, at: [30, 45, 65], labels: [18-29, 30-44, 45-64, 65+] }
  education: { choice: { basic: 0.2, secondary: 0.45, degree: 0.35 } }
  income: round(lognormal(30000, 0.6))
  work:
    choice:
      employed: 'age < 65 ? 8 : 1'
      studying: 'age < 30 ? 3 : 0.1'
      retired: 'age < 55 ? 0 : age < 65 ? 2 : 12'
      not working: 1.5
  # Attitudes, from 0 to 1.
  conservatism: beta(3, 3)
  trust: beta(4, 3)
correlate:
  - [education, income, 0.4]
  - [education, trust, 0.25]
  - [income, trust, 0.2]
  - [age, conservatism, 0.25]
