# Twenty sensors share one channel. The sink hears most, in 38% of slots, when one sensor sends in
# each on average. Sending more delivers less: try --set agents.sensor.algorithm.probability=0.2.
name: Slotted ALOHA
clock: { tick: 10ms }
stop: { ticks: 5000 }
space: { type: continuous, size: [30, 30] }

agents:
  sensor: { count: 20, algorithm: { type: beacon, probability: 0.05, bytes: 100 } }
  sink: { count: 1, algorithm: { type: beacon, probability: 0 } }

communication: { type: radio, collisions: true }
