# Stations that always have a frame for one sink, and that all hear each other.
clock: { tick: none }
stop: { time: 20s }
record: { every: 20s }
space: { type: continuous, size: [0.5, 0.5] }
agents:
  station: { count: 5, algorithm: { type: traffic, rate: 200, bytes: 1000, to: sink-0 } }
  sink: { count: 1, algorithm: { type: traffic, rate: 0 } }
communication: { type: ieee802_11 }

sweep:
  seeds: 2
  vary:
    communication.standard: [b, a]
    agents.station.count: [5, 10, 20]
