# Five sensors share one channel, and most gets through if each sends in a fifth of the slots.
# `dunlin tune` finds that out.
name: The best chance to send
stop: { ticks: 100 }
space: { type: continuous, size: [5, 5] }
communication: { type: radio, collisions: true }

agents:
  sensor: { count: 5, algorithm: { type: beacon, probability: 0.5 } }
  sink: { count: 1, algorithm: { type: beacon, probability: 0 } }

tune:
  vary: { agents.sensor.algorithm.probability: { from: 0, to: 1 } }
  maximise: metrics.heard_max
  runs: 1000
  titles: { metrics.heard_max: number of messages heard }
