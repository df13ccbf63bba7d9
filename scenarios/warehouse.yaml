# Robots look for a pallet between the racks of a ROS map. Distances are in metres.
name: Warehouse search
clock: { tick: 200ms }
stop: { time: 30m }
space: { type: continuous, map: maps/warehouse.yaml }

agents:
  robot:
    count: 6
    start: { region: [0.5, 0.5, 2, 4] }
    sensing: 6
    algorithm: { type: ant_colony, step: 0.2, arrival: 0.2, cell: 1 }

communication: { type: range, line_of_sight: true, delay: 20ms, loss: 0.05 }
objective: { type: find_target, at: [18.5, 9], radius: 0.75 }
