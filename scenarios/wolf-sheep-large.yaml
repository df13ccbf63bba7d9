# Only one animal can have a tuft or a prey, so they act one after another: sheep, then wolves.
name: Wolves, sheep and grass, large
stop: { ticks: 100 }
activation: { type: random, groups: [sheep, wolf] }
space: { type: grid, size: [100, 100] }
environment: { type: grass, regrowth: 10 }

agents:
  sheep: { count: 1000, algorithm: { type: sheep, reproduction: 0.4 } }
  wolf: { count: 500, algorithm: { type: wolf, reproduction: 0.2 } }
