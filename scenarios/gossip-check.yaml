# Does the news reach everyone, whoever drops out for a while? Run it with `dunlin check`.
name: Gossip under outages
stop: { ticks: 20 }
space: { type: continuous, size: [100, 100] }

agents:
  node: { count: 10, algorithm: { type: gossip, source: node-0 } }

communication: { type: direct, delay: 2s }

check:
  vary:
    agents.node.count: { from: 2, to: 30 }
    communication.delay: { from: 1s, to: 3s }
  faults: { kinds: [disconnect], up_to: 5 }
  expect:
    - finally: metrics.informed_min == 1
