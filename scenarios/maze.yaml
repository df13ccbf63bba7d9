# Staggered blocks cut every long straight walk short.
name: Maze
clock: { tick: 30ms }
stop: { ticks: 10000 }

space:
  type: continuous
  size: [1200, 600]
  obstacles:
    - rect: [90, 60, 210, 140]
    - rect: [340, 60, 460, 140]
    - rect: [590, 60, 710, 140]
    - rect: [840, 60, 960, 140]
    - rect: [1040, 60, 1160, 140]
    - rect: [90, 360, 210, 440]
    - rect: [340, 360, 460, 440]
    - rect: [590, 360, 710, 440]
    - rect: [840, 360, 960, 440]
    - rect: [1040, 360, 1160, 440]
    - rect: [215, 210, 335, 290]
    - rect: [465, 210, 585, 290]
    - rect: [715, 210, 835, 290]
    - rect: [965, 210, 1085, 290]
    - rect: [215, 490, 335, 570]
    - rect: [465, 490, 585, 570]
    - rect: [715, 490, 835, 570]
    - rect: [965, 490, 1085, 570]

agents:
  drone:
    count: 10
    start: { at: [60, 300] }
    algorithm: heatmap_walk

objective: find_target
