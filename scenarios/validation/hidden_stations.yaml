# Two saturated stations that cannot hear each other, and a sink between them.
clock: { tick: none }
stop: { time: 20s }
record: { every: 20s }
space: { type: continuous, size: [2, 1] }
agents:
  station:
    start: { positions: [[0, 0], [2, 0]] }
    algorithm: { type: traffic, rate: 1000, bytes: 1000, to: sink-0 }
  sink: { start: { positions: [[1, 0]] }, algorithm: { type: traffic, rate: 0 } }
communication: { type: ieee802_11, exponent: 100 }

sweep:
  seeds: 5
  vary:
    communication.standard: [b, a]
