# Nodes that all hear each other broadcast for a minute. Within distance 1, every link loses 70 dB.
clock: { tick: none }
stop: { time: 65s }
record: { every: 65s }
space: { type: continuous, size: [0.5, 0.5] }
agents:
  node: { count: 10, algorithm: { type: traffic, rate: 10, bytes: 50, until: 60s } }
communication: { type: ieee802_15_4, reference_loss_db: 70 }

sweep:
  seeds: 4
  vary:
    agents.node.count: [2, 5, 10, 20, 50]
    communication.capture: [true, false]
