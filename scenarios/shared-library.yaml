# The flock of flocking.yaml, run from a shared library in place of the binary's own copy.
# Cargo builds the crate folder on first use. The digest is the same either way.
name: Flocking from a shared library
plugins: [../plugins/motion]
stop: { ticks: 100 }
space: { type: continuous, size: [150, 150], wrap: true }

agents:
  bird: { count: 400, algorithm: flocking, sensing: 15 }
