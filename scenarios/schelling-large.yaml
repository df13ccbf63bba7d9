# Two groups sort themselves, though neither asks for a majority. Watch happy_mean rise.
name: Schelling, large
stop: { ticks: 20 }
activation: random
space: { type: grid, size: [100, 100], capacity: 1 }

agents:
  blue: &resident { count: 4000, sensing: 2, algorithm: { type: schelling, similar: 8 } }
  red: *resident
