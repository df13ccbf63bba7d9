# Together they sweep 50 square units a second, so the coverage is 1 after 200 s.
name: Koopman's random search
stop: { ticks: 400 }
space: { type: continuous, size: [100, 100], wrap: true }
objective: { type: find_target, radius: 1 }

agents:
  searcher: { count: 50, algorithm: { type: constant_velocity, speed: 0.5 } }

sweep: { seeds: 2000 }
