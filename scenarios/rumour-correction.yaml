extends: rumour
description: How much belief in a rumour does a correction undo?
params:
  corrected: { default: 15, description: The tick at which the correction comes out. }
  audience: { default: 0.02, description: The share who get the correction first-hand. }
events:
  - name: correction
    at: $corrected
    share: $audience
    tell: { claim: denial, text: The mill is staying open., truth: true, source: the owner, corrects: closure }
metrics:
  believing_denial: { share: believes('denial') }
