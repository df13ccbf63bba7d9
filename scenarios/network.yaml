# Two triangles joined by one bridge. The news needs three hops to reach the far corners.
name: Gossip on a graph
clock: { tick: none }
space:
  type: graph
  edges: [[ann, bo], [bo, cy], [cy, ann], [cy, di], [di, ed], [ed, flo], [flo, di]]

agents:
  person: { start: { nodes: all }, algorithm: { type: gossip, source: person-0 } }

communication: { delay: 1s }
