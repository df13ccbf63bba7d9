name: Gilbert-Elliott loss on one link
stop: { ticks: 40000 }
record: { every: 40000, events: [message] }
space: { type: continuous, size: [1, 1] }
communication: { type: direct, loss: { type: gilbert_elliott, to_bad: 0.1, to_good: 0.3 } }

agents:
  source: { count: 1, algorithm: beacon }
  sink: { count: 1, algorithm: { type: beacon, probability: 0 } }
