# Robots find and tend victims on a ROS map. As a sweep, it sets an auction against silent robots as the radio gets worse.
name: Rescue in a warehouse
clock: { tick: 200ms }
stop: { time: 30m }
locality: strict
space: { type: continuous, map: maps/warehouse.yaml }

agents:
  robot:
    count: 8
    start: { at: [1.5, 2] }
    sensing: 3
    body: { type: differential, radius: 0.15 }
    sensors: { occlusion: true }
    algorithm: { type: auction, speed: 0.5 }

items:
  victim: { count: 16, start: { reachable_from: [1.5, 2] }, work: 30s }

communication: { type: range, range: 10, delay: 20ms, loss: 0.1 }
objective: finish_items

sweep:
  seeds: 50
  vary:
    agents.robot.algorithm.type: [auction, nearest_task]
    communication.loss: [0, 0.5, 0.8, 0.9, 0.95, 0.99, 1]
