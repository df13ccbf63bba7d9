# Flocking as agent-based frameworks are compared on it: one bird after another.
name: Flocking in random order, large
stop: { ticks: 100 }
activation: random
space: { type: continuous, size: [150, 150], wrap: true }

agents:
  bird: { count: 400, algorithm: flocking, sensing: 15 }
