# On an ideal radio, consensus takes half as long each time that the swarm doubles. On 802.15.4 the robots
# crowd each other out, and beyond about 80 it takes longer. Run it with `dunlin sweep` and --out.
name: Consensus on a crowded radio
clock: { tick: 50ms }
stop: { time: 2m }
space: { type: continuous, size: [100, 100] }

agents:
  robot:
    count: 80
    algorithm: [{ type: random_walk, step: 0.1 }, { type: consensus, rate: 0.003 }]

communication: ieee802_15_4

objective: { type: agreement, attribute: value, tolerance: 1 }

sweep:
  seeds: 10
  variants:
    # As far as the other carries.
    ideal: { communication: { type: range, range: 71 } }
    ieee802_15_4: {}
  vary:
    agents.robot.count: [20, 40, 80, 160, 320]
