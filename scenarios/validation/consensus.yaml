# Each value starts as its x, which on a ring is the slowest mode. The first tick only sends.
name: Consensus on a ring of eight
stop: { ticks: 31 }
space: { type: continuous, size: [2, 2] }
communication: { type: range, range: 1 }

agents:
  node:
    algorithm: { type: consensus, rate: 0.25 }
    start:
      positions:
        - [2, 1]
        - [1.7071067811865475, 1.7071067811865475]
        - [1, 2]
        - [0.2928932188134525, 1.7071067811865475]
        - [0, 1]
        - [0.2928932188134525, 0.2928932188134525]
        - [1, 0]
        - [1.7071067811865475, 0.2928932188134525]
