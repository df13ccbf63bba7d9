# Foragers share one door. Bodies get in each other's way there, and points do not. Run it with `dunlin sweep` and --out.
name: Interference between foragers
clock: { tick: 200ms }
stop: { time: 5m }
locality: strict

space:
  type: continuous
  size: [12, 6]
  obstacles:
    - rect: [5.9, 0, 6.1, 2.5]
    - rect: [5.9, 3.5, 6.1, 6]
  zones:
    nest: { circle: { centre: [2, 3], radius: 1 } }
    field: { rect: [10.5, 1, 11.5, 5] }

agents:
  robot:
    count: 10
    start: { region: [0.5, 0.5, 5, 5.5] }
    sensing: 1
    algorithm: { type: forage, speed: 0.5 }

items:
  # So many that no swarm here runs short.
  food: { count: 4000, start: { zone: field }, deliver_to: nest }

sweep:
  seeds: 10
  vary:
    agents.robot.count: [1, 2, 5, 10, 20, 40, 80]
    agents.robot.body: [point, { type: differential, radius: 0.15 }]
  measure: { maximise: metrics.delivered_mean }
  titles: { agents.robot.count: robots, metrics.delivered_mean: items for each robot }
