# Ten rooms open onto one corridor. Each is a back wall, two sides and the halves beside its door.
# The ground behind the rooms is free too, so a target there may be out of reach.
name: Indoor rooms
clock: { tick: 30ms }
stop: { ticks: 10000 }

space:
  type: continuous
  size: [1200, 600]
  obstacles:
    - rect: [40, 20, 240, 30]
    - rect: [40, 20, 50, 210]
    - rect: [230, 20, 240, 210]
    - rect: [40, 200, 120, 210]
    - rect: [160, 200, 240, 210]
    - rect: [260, 20, 460, 30]
    - rect: [260, 20, 270, 210]
    - rect: [450, 20, 460, 210]
    - rect: [260, 200, 340, 210]
    - rect: [380, 200, 460, 210]
    - rect: [480, 20, 680, 30]
    - rect: [480, 20, 490, 210]
    - rect: [670, 20, 680, 210]
    - rect: [480, 200, 560, 210]
    - rect: [600, 200, 680, 210]
    - rect: [700, 20, 900, 30]
    - rect: [700, 20, 710, 210]
    - rect: [890, 20, 900, 210]
    - rect: [700, 200, 780, 210]
    - rect: [820, 200, 900, 210]
    - rect: [920, 20, 1120, 30]
    - rect: [920, 20, 930, 210]
    - rect: [1110, 20, 1120, 210]
    - rect: [920, 200, 1000, 210]
    - rect: [1040, 200, 1120, 210]
    - rect: [40, 570, 240, 580]
    - rect: [40, 390, 50, 580]
    - rect: [230, 390, 240, 580]
    - rect: [40, 390, 120, 400]
    - rect: [160, 390, 240, 400]
    - rect: [260, 570, 460, 580]
    - rect: [260, 390, 270, 580]
    - rect: [450, 390, 460, 580]
    - rect: [260, 390, 340, 400]
    - rect: [380, 390, 460, 400]
    - rect: [480, 570, 680, 580]
    - rect: [480, 390, 490, 580]
    - rect: [670, 390, 680, 580]
    - rect: [480, 390, 560, 400]
    - rect: [600, 390, 680, 400]
    - rect: [700, 570, 900, 580]
    - rect: [700, 390, 710, 580]
    - rect: [890, 390, 900, 580]
    - rect: [700, 390, 780, 400]
    - rect: [820, 390, 900, 400]
    - rect: [920, 570, 1120, 580]
    - rect: [920, 390, 930, 580]
    - rect: [1110, 390, 1120, 580]
    - rect: [920, 390, 1000, 400]
    - rect: [1040, 390, 1120, 400]
    - rect: [0, 210, 40, 390]
    - rect: [1120, 210, 1200, 390]

agents:
  drone:
    count: 10
    start: { at: [60, 300] }
    algorithm: ant_colony

objective: find_target
