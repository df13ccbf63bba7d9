//! What is compared with what.

use crate::contender::Contender;
use crate::race::Race;

/// Makes a comparison, given the floor's command if there is one.
type Describe = fn(Option<&str>) -> Race;

pub const ALL: &[(&str, Describe)] = &[
    ("flocking-100k", |floor| flocking(floor, 100_000, 2236, 20)),
    ("flocking-million", |floor| flocking(floor, 1_000_000, 7071, 10)),
    ("broadcasts", |_| broadcasts()),
    ("idle-agents", |_| idle_agents()),
    ("classic-flocking", |_| classic("flocking", &["agents.bird.count=40000", "space.size=[1500, 1500]"])),
    ("classic-schelling", |_| {
        classic("schelling", &["agents.blue.count=4e5", "agents.red.count=4e5", "space.size=[1000, 1000]"])
    }),
    ("classic-wolf-sheep", |_| {
        classic("wolf-sheep", &["agents.sheep.count=1e5", "agents.wolf.count=5e4", "space.size=[1000, 1000]"])
    }),
];

fn birds(label: &str, count: u32, side: u32, ticks: u32, changes: &[&str]) -> Contender {
    let size = [
        format!("agents.bird.count={count}"),
        format!("space.size=[{side}, {side}]"),
        format!("stop.ticks={ticks}"),
    ];
    Contender::scenario(label, "flocking.yaml", &[&size.each_ref().map(String::as_str), changes].concat())
}

fn flocking(floor: Option<&str>, count: u32, side: u32, ticks: u32) -> Race {
    let floor = floor.map(|command| Contender::floor(command, count, side, 15, ticks));
    floor.into_iter().chain([birds("Dunlin", count, side, ticks, &[]).at_most(2.5, "floor")]).collect()
}

fn broadcasts() -> Race {
    let birds = |label, changes| birds(label, 100_000, 2236, 20, changes);
    let beacon = "agents.bird.algorithm=[flocking, beacon]";
    Race(vec![
        birds("flocking alone", &[]),
        birds("with beacons", &[beacon]).at_most(2.5, "flocking alone"),
        birds("with delay and loss", &[beacon, "communication={delay: 5ms, loss: 0.1}"])
            .at_most(4.0, "flocking alone"),
    ])
}

/// Two agents exchange 400,000 messages while the rest do nothing.
fn idle_agents() -> Race {
    let among = |idle: u32| {
        let agents = format!(
            "agents={{ a: {{ count: 1, algorithm: {{ type: ping, to: b-0, every: 1 }} }}, \
             b: {{ count: 1, algorithm: echo }}, idle: {{ count: {idle}, algorithm: echo }} }}"
        );
        let rest = ["communication={type: direct, delay: 10ms}", "stop={time: 200000}", "faults=[]"];
        Contender::scenario(&format!("{idle} idle"), "ping.yaml", &[&rest[..], &[&agents]].concat())
    };
    Race(vec![among(1000), among(100_000).at_most(1.3, "1000 idle")])
}

fn classic(model: &str, hundredfold: &[&str]) -> Race {
    let sized =
        |label, size: &str, changes| Contender::scenario(label, &format!("{model}-{size}.yaml"), changes);
    Race(vec![
        sized("small", "small", &[]),
        sized("large", "large", &[]),
        sized("100 x large", "large", hundredfold).at_most(3.0, "large"),
    ])
}
