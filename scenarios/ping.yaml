# Links are directed, so a round trip is the slow way out plus the fast way back: 0.64 s.
# There are no ticks, so the idle hours cost nothing. The outage swallows three pings, and the
# base is never told: run with --out and read the reasons in events.csv.
name: Ping over an uneven link
clock: { tick: none, start: 2026-03-01T06:00:00Z }
stop: { time: 11.5h }
record: { events: [message] }
space: { type: continuous, size: [1000, 1000] }

agents:
  base: { count: 1, algorithm: { type: ping, to: rover-0, every: 1h } }
  rover: { count: 1, algorithm: echo }

communication:
  type: direct
  delay: 40ms
  links: [{ from: base-0, to: rover-0, delay: 600ms }]

faults:
  - { at: 3.5h, disconnect: [rover-0], for: 3h }
