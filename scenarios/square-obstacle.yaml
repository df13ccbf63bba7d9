# One block stands between the start and most of the ground.
name: One block
clock: { tick: 30ms }
stop: { ticks: 10000 }

space:
  type: continuous
  size: [1000, 500]
  obstacles:
    - rect: [400, 150, 600, 350]

agents:
  drone:
    count: 10
    start: { at: [200, 250] }
    algorithm: grey_wolf

objective: find_target
