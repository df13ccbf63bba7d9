name: Slotted ALOHA
stop: { ticks: 20000 }
record: { every: 20000 }
space: { type: continuous, size: [5, 5] }
communication: { type: radio, collisions: true }

agents:
  sensor: { count: 10, algorithm: { type: beacon, probability: 0.1 } }
  sink: { count: 1, algorithm: { type: beacon, probability: 0 } }
