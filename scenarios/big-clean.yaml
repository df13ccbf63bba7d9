# Twice the ground of clean.yaml, for the same ten drones.
name: Open field
clock: { tick: 30ms }
stop: { ticks: 10000 }

space:
  type: continuous
  size: [1000, 500]

agents:
  drone:
    count: 10
    start: { at: [500, 250] }
    algorithm: particle_swarm

objective: find_target
