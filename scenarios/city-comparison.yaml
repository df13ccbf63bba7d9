# Six ways to search the city, on the same 200 targets. Run it with `dunlin sweep` and --out.
name: Six searches of a city
clock: { tick: 30ms }
stop: { ticks: 3000 }

space:
  type: continuous
  size: [500, 500]
  obstacles:
    - rect: [95, 95, 155, 155]
    - rect: [220, 95, 280, 155]
    - rect: [345, 95, 405, 155]
    - rect: [95, 220, 155, 280]
    - rect: [345, 220, 405, 280]
    - rect: [95, 345, 155, 405]
    - rect: [220, 345, 280, 405]
    - rect: [345, 345, 405, 405]

agents:
  drone:
    count: 10
    start: { at: [250, 250] }
    algorithm: ant_colony

objective: find_target

sweep:
  seeds: 200
  vary:
    agents.drone.algorithm: [random_walk, aim_random_walk, heatmap_walk, ant_colony, particle_swarm, grey_wolf]
