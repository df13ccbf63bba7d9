# How much loss can the auction bear? Robots on a ROS map must tend all victims within four minutes.
# Run it with `dunlin threshold`.
name: The loss at which a rescue breaks
clock: { tick: 200ms }
stop: { time: 4m }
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

communication: { type: range, range: 10, delay: 20ms }
objective: finish_items

threshold:
  vary: { communication.loss: { from: 0, to: 1 } }
  success: 0.8
  runs: 1000
  titles: { communication.loss: message loss, success: share of rescues done in time }
