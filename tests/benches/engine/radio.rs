//! Medium access beside ns-3, and in swarms that grow.

use crate::contender::{Contender, Target};
use crate::peers::Peer;

const SCENARIO: &str = "validation/ieee802_15_4.yaml";

/// 50 nodes for a minute. Both sides are offered the same load, so the time for a message stands for that of the run.
pub fn beside_ns3() -> Vec<Contender> {
    let nodes = |label: &str, changes: &[&str]| {
        Contender::scenario(label, SCENARIO, &[&["agents.node.count=50"], changes].concat())
            .per("offered_sum")
    };
    let moving = [
        "clock.tick=100ms",
        "space.size=[3, 3]",
        "agents.node.algorithm=[{ type: traffic, rate: 10, until: 60s }, { type: random_walk, step: 0.03 }]",
    ];
    vec![
        Contender::peer(Peer::Ns3, "--nodes=50").per("offered_sum"),
        nodes("Dunlin", &[]).faster(30.0, Peer::Ns3.label()),
        nodes("Dunlin, moving apart", &moving).against(Peer::Ns3.label(), Target::Beside),
    ]
}

/// Each node has about 20 others in range, and both sizes send about 100,000 frames.
pub fn scaling() -> Vec<Contender> {
    let swarm = |model: &str, count: u32| {
        let side = (f64::from(count) * 800.0).sqrt().round();
        let changes = [
            format!("communication={{ type: {model} }}"),
            format!("space={{ type: continuous, size: [{side}, {side}], wrap: true }}"),
            format!(
                "agents.node={{ count: {count}, algorithm: [{{ type: traffic, rate: 5 }}, {{ type: random_walk, step: 0.2 }}] }}"
            ),
            format!("stop.time={}s", 20_000 / count),
            "clock.tick=100ms".into(),
        ];
        let changes = changes.each_ref().map(String::as_str);
        Contender::scenario(&format!("{count} on {model}"), SCENARIO, &changes).per("frames")
    };
    let both_sizes =
        |model| [swarm(model, 1000), swarm(model, 10_000).at_most(2.0, &format!("1000 on {model}"))];
    ["ieee802_15_4", "ieee802_11"].into_iter().flat_map(both_sizes).collect()
}
