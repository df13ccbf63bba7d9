# Needs the library built from drift.c; docs/c-plugins.md has the commands.
name: Drifting together, in C
stop: { ticks: 500 }
space: { type: continuous, size: [100, 100] }
communication: { type: range, range: 80, loss: 0.5 }
objective: { type: rendezvous, radius: 5 }

agents:
  robot: { count: 20, sensing: 15, algorithm: { type: drift, speed: 0.5 } }
