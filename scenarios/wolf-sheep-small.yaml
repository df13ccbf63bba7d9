# Only one animal can have a tuft or a prey, so they act one after another: sheep, then wolves.
name: Wolves, sheep and grass, small
stop: { ticks: 100 }
activation: { type: random, groups: [sheep, wolf] }
space: { type: grid, size: [25, 25] }
environment: { type: grass, regrowth: 20 }

agents:
  sheep: { count: 60, algorithm: { type: sheep, reproduction: 0.2 } }
  wolf: { count: 40, algorithm: { type: wolf, reproduction: 0.1 } }
