extends: rumour-hub
description: How slowly does the same rumour start among the least-connected?
params: { start: leaves }
