//! What is compared with what.

use std::path::Path;

use serde_json::Value;
use simcore::Random;

use crate::contender::Contender;
use crate::race::Race;

/// Makes a comparison, given the floor's command if there is one.
type Describe = fn(Option<&str>) -> Race;

pub const ALL: &[(&str, Describe)] = &[
    ("flocking-100k", |floor| flocking(floor, 100_000, 2236, 20)),
    ("flocking-million", |floor| flocking(floor, 1_000_000, 7071, 10)),
    ("broadcasts", |_| broadcasts()),
    ("idle-agents", |_| idle_agents()),
    ("city", city),
    ("occupancy-maps", |_| occupancy_maps()),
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

/// The hundredfold world takes 20 ticks, and so does the large one that it is compared with.
fn classic(model: &str, hundredfold: &[&str]) -> Race {
    let sized = |label, size: &str, changes: &[&str]| {
        Contender::scenario(label, &format!("{model}-{size}.yaml"), changes)
    };
    let brief = ["stop.ticks=20"];
    Race(vec![
        sized("small", "small", &[]),
        sized("large", "large", &[]),
        sized("large, 20 ticks", "large", &brief),
        sized("100 x large, 20 ticks", "large", &[hundredfold, &brief].concat())
            .at_most(3.0, "large, 20 ticks"),
    ])
}

fn city(floor: Option<&str>) -> Race {
    let searches = [
        ("random_walk", 5.0),
        ("aim_random_walk", 5.0),
        ("particle_swarm", 5.0),
        ("grey_wolf", 5.0),
        ("heatmap_walk", 50.0),
        ("ant_colony", 50.0),
    ];
    let drones = searches.map(|(name, most)| {
        let changes = [&format!("agents.drone.algorithm={name}"), "objective.radius=0"];
        Contender::scenario(name, "city.yaml", &changes).at_most(most, "floor")
    });
    floor.map(|command| Contender::floor(command, 400, 150, 15, 100)).into_iter().chain(drones).collect()
}

/// A thousand walkers among walls that take a tenth of the cells, at random.
fn occupancy_maps() -> Race {
    let on_map = |side: usize| {
        let (random, path) =
            (Random::new(0), Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("clutter-{side}.map")));
        let row = |_| {
            (0..side).map(|_| if random.chance(0.1) { '@' } else { '.' }).chain(['\n']).collect::<String>()
        };
        let rows: String = (0..side).map(row).collect();
        std::fs::write(&path, format!("type octile\nheight {side}\nwidth {side}\nmap\n{rows}"))
            .expect("the map is written");
        let space = format!("space={{ type: continuous, map: {} }}", Value::from(path.to_string_lossy()));
        let walkers = "agents.bird={ count: 1000, sensing: 1, algorithm: { type: random_walk, step: 3 } }";
        Contender::scenario(&format!("side {side}"), "flocking.yaml", &[&space, walkers, "stop.ticks=300"])
    };
    Race(vec![on_map(400), on_map(4000).at_most(2.0, "side 400")])
}
