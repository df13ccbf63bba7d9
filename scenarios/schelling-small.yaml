# Two groups sort themselves, though neither asks for a majority. Watch happy_mean rise.
name: Schelling, small
stop: { ticks: 20 }
activation: random
space: { type: grid, size: [40, 40], capacity: 1 }

agents:
  blue: &resident { count: 500, sensing: 1, algorithm: { type: schelling, similar: 3 } }
  red: *resident
