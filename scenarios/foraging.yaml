# Robots find a pile of food, carry it to their nest, and lay trails that lead others there.
name: Foraging
clock: { tick: 200ms }
stop: { time: 30m }
locality: strict

space:
  type: continuous
  map: maps/warehouse.yaml
  zones:
    nest: { circle: { centre: [1.5, 2], radius: 1 } }
    pile: { circle: { centre: [18.5, 9], radius: 0.7 } }

agents:
  robot:
    count: 20
    start: { zone: nest }
    sensing: 1
    body: { type: differential, radius: 0.12 }
    sensors: { occlusion: true }
    algorithm: { type: forage, speed: 0.5 }

items:
  food: { count: 100, start: { zone: pile }, reach: 0.1, deliver_to: nest }

environment: { type: pheromone, cell: 0.25 }
objective: finish_items
record: { every: 10, fields: [pheromone] }
