name: Mean degree of uniform points
stop: { ticks: 1 }
space: { type: continuous, size: [1, 1], wrap: true }

agents:
  point: { count: 5000, sensing: 0.05, algorithm: static }
