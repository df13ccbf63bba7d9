# Two senders and a sink between them. So steep a path loss hides the senders from each other.
clock: { tick: none }
stop: { time: 65s }
record: { every: 65s }
space: { type: continuous, size: [2, 1] }
agents:
  sender:
    start: { positions: [[0, 0], [2, 0]] }
    algorithm: { type: traffic, rate: 50, bytes: 50, to: sink-0, until: 60s }
  sink: { start: { positions: [[1, 0]] }, algorithm: { type: traffic, rate: 0 } }
communication: { type: ieee802_15_4, reference_loss_db: 70, exponent: 100 }

sweep:
  seeds: 20
  vary:
    communication.exponent: [2.7, 100]
    communication.capture: [true, false]
