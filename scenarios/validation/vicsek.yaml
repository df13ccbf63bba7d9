name: Vicsek's order against noise
stop: { ticks: 5000 }
record: { from: 500, every: 5 }
space: { type: continuous, size: [5, 5], wrap: true }

agents:
  bird: { count: 100, sensing: 1, algorithm: { type: vicsek, speed: 0.03, noise: 1 } }
