# Birds on a torus. For a million: --set agents.bird.count=1e6 --set 'space.size=[7071, 7071]'
name: Flocking
stop: { ticks: 100 }
space: { type: continuous, size: [150, 150], wrap: true }

agents:
  bird: { count: 400, algorithm: flocking, sensing: 15 }
