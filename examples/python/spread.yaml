# Like `simple_spread` of MPE: agents cover as many landmarks, and keep off each other.
name: Spread
clock: { tick: 100ms }
stop: { ticks: 25 }
space: { type: continuous, size: [2, 2] }

agents:
  agent: { count: 3, algorithm: static, sensing: 3 }

items:
  landmark: { count: 3 }
