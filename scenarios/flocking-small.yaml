# Flocking as agent-based frameworks are compared on it: one bird after another.
name: Flocking in random order, small
stop: { ticks: 100 }
activation: random
space: { type: continuous, size: [100, 100], wrap: true }

agents:
  bird: { count: 200, algorithm: flocking, sensing: 5 }
