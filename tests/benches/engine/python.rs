//! The Python package beside Mesa, the Rust plugin, mpe2 and VMAS.

use crate::contender::{Contender, Target};
use crate::peers::Peer::{Learning, Mesa, Wheel};

/// `numbers` describe the same flock to Mesa.
pub fn agent_by_agent(size: &str, numbers: &str) -> Vec<Contender> {
    let scenario = format!("flocking-{size}.yaml");
    vec![
        Contender::in_python("flocking.py", &scenario, &[])
            .faster(3.0, "Mesa")
            .against("Rust", Target::Beside),
        Contender::scenario("Rust", &scenario, &[]),
        Contender::peer(Mesa, &format!("flocking {numbers}")),
    ]
}

pub fn on_arrays() -> Vec<Contender> {
    let changes = ["agents.bird.count=1e5", "space.size=[2236, 2236]", "stop.ticks=20"];
    vec![
        Contender::in_python("flocking_on_arrays.py", "flocking.yaml", &changes).at_most(10.0, "Rust"),
        Contender::scenario("Rust", "flocking.yaml", &changes),
    ]
}

pub fn beside_mpe2() -> Vec<Contender> {
    vec![
        Contender::spread(Wheel, "Dunlin", "parallel 10 1 600").faster(30.0, "mpe2"),
        Contender::spread(Learning, "mpe2", "mpe2 10 1 20"),
    ]
}

/// VMAS gains from many worlds, and Dunlin does not.
pub fn beside_vmas() -> Vec<Contender> {
    let pair = |worlds: u32| {
        let task = format!("3 {worlds} {}", (8192 / worlds).clamp(2, 20));
        let vmas = format!("VMAS, {worlds} worlds");
        let own = Contender::spread(Wheel, &format!("Dunlin, {worlds} worlds"), &format!("batched {task}"));
        [own.faster(1.0, &vmas), Contender::spread(Learning, &vmas, &format!("vmas {task}"))]
    };
    [64, 256, 1024, 8192].into_iter().flat_map(pair).collect()
}
