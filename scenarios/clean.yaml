# Nothing is in the way.
name: Open square
clock: { tick: 30ms }
stop: { ticks: 10000 }

space:
  type: continuous
  size: [500, 500]

agents:
  drone:
    count: 10
    start: { at: [250, 250] }
    algorithm: aim_random_walk

objective: find_target
