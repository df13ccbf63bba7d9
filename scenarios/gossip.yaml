# News that each agent passes on only once cannot outlast a fault. The partition heals after 5 s,
# but the east never hears: informed_mean stays at 0.5. With --set 'faults=[]' it reaches 1.
name: Gossip meets a partition
clock: { tick: none }
space: { type: continuous, size: [200, 100] }

agents:
  west:
    count: 60
    start: { region: [0, 0, 100, 100] }
    algorithm: &rumour { type: gossip, source: west-0 }
  east:
    count: 60
    start: { region: [100, 0, 200, 100] }
    algorithm: *rumour

communication: { type: range, range: 30, delay: 100ms, jitter: 50ms }

faults:
  - { at: 0s, partition: [[west], [east]], for: 5s }
