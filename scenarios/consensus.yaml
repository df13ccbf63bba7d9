# Averaging keeps the mean only while every exchange is two-way. Under bursty loss the swarm still
# agrees, but on another value: compare value_mean with that of --set communication.loss=0.
name: Consensus under loss
stop: { ticks: 5000 }
space: { type: continuous, size: [100, 100] }

agents:
  node:
    count: 30
    sensing: 40
    algorithm: [random_walk, { type: consensus, rate: 0.03 }]

communication:
  type: range
  loss: { type: gilbert_elliott, to_bad: 0.1, to_good: 0.1 }

objective: { type: agreement, attribute: value, tolerance: 0.01 }
