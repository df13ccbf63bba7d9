# Order out of noise. Polarisation ends near 0.95; with --set agents.bird.algorithm.noise=5 it is lost.
name: Vicsek's particles
stop: { ticks: 1000 }
space: { type: continuous, size: [5, 5], wrap: true }

agents:
  bird: { count: 100, sensing: 1, algorithm: { type: vicsek, noise: 1 } }
