# The budget of 40 dB runs out at a distance of 100.
name: Log-normal shadowing
stop: { ticks: 20000 }
record: { every: 20000 }
space: { type: continuous, size: [400, 1] }
communication: { type: radio, exponent: 2, shadowing_db: 5, sensitivity_dbm: -80 }

agents:
  source: { count: 1, start: { at: [0, 0] }, algorithm: beacon }
  sink:
    algorithm: { type: beacon, probability: 0 }
    start: { positions: [[40, 0], [100, 0], [180, 0], [400, 0]] }
