//! Path planning beside the `pathfinding` crate, and robots that navigate beside ones that only drive.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use dunlin_tests::bundled;
use serde_json::Value;
use simcore::scenario::Scenario;
use simcore::{Random, Vec3, math};

use crate::contender::{Contender, Target};
use crate::peers::Peer;

const STREET_SIDE: usize = 512;
const QUERIES: usize = 500;

fn written(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).expect("the file is written");
    path
}

fn quoted(path: &Path) -> Value {
    path.to_string_lossy().into()
}

/// Starts and goals that are drawn over the ground which can be reached from a place.
fn journeys(space: &str, robot: &str, origin: [f64; 2]) -> Vec<[Vec3; 2]> {
    let [starts, goals] = [0, 1].map(|seed| {
        let group = format!("{{ {robot}, algorithm: static, start: {{ reachable_from: {origin:?} }} }}");
        let yaml =
            format!("{{ seed: {seed}, stop: {{ ticks: 0 }}, space: {space}, agents: {{ robot: {group} }} }}");
        let run =
            Scenario::parse(&yaml, "draw.yaml").expect("it is YAML").start(&bundled()).expect("it is valid");
        run.world().agents().map(|agent| agent.position()).collect::<Vec<_>>()
    });
    starts.into_iter().zip(goals).map(Into::into).collect()
}

/// Four districts, each with blocks at an angle of its own. One piece of street in six is built over.
fn is_building(column: usize, row: usize) -> bool {
    const BLOCK: [f64; 2] = [34.0, 22.0];
    const STREET: f64 = 6.0;
    let half = STREET_SIDE / 2;
    if column.abs_diff(half) < 4 || row.abs_diff(half) < 4 {
        return false;
    }
    let district = Random::new(0).numbered((column / half + 2 * (row / half)) as u64);
    let (sin, cos) = math::sincos(district.between(0.0, 1.5));
    let [x, y] = [column as f64, row as f64];
    let turned = [cos * x + sin * y + 1000.0, cos * y - sin * x + 1000.0];
    let block = district.numbered((turned[0] / BLOCK[0]) as u64).numbered((turned[1] / BLOCK[1]) as u64);
    let is_street =
        |axis: usize| turned[axis] % BLOCK[axis] < STREET && !block.numbered(axis as u64).chance(1.0 / 6.0);
    !(is_street(0) || is_street(1))
}

/// Each agent plans one path on its one tick.
pub fn street_paths() -> Vec<Contender> {
    let mut map = format!("type octile\nheight {STREET_SIDE}\nwidth {STREET_SIDE}\nmap\n");
    for row in 0..STREET_SIDE {
        map.extend((0..STREET_SIDE).map(|column| if is_building(column, row) { '@' } else { '.' }));
        map.push('\n');
    }
    let map = written("streets.map", map);
    let space = format!("{{ type: grid, map: {} }}", quoted(&map));

    let mut lines = String::from("version 1\n");
    for journey in journeys(&space, &format!("count: {QUERIES}"), [(STREET_SIDE / 2) as f64; 2]) {
        let [start, goal] = journey.map(|cell| format!("{}\t{}", cell.x, STREET_SIDE - 1 - cell.y as usize));
        writeln!(lines, "0\tstreets.map\t{STREET_SIDE}\t{STREET_SIDE}\t{start}\t{goal}\t0")
            .expect("a text takes it");
    }
    let queries = written("streets.scen", lines);

    let robots =
        format!("agents={{ robot: {{ start: {{ file: {} }}, algorithm: go_to }} }}", quoted(&queries));
    let own = Contender::scenario(
        "Dunlin",
        "discs.yaml",
        &[&format!("space={space}"), &robots, "clock.tick=1s", "stop.ticks=1"],
    );
    vec![
        Contender::peer_on_files(Peer::Pathfinding, &[&map, &queries]),
        own.faster(5.0, Peer::Pathfinding.label()),
    ]
}

/// The size of Nav2's depot, 30 by 15 metres in cells of 5 cm, with racks whose sides are ragged and with posts.
fn depot() -> PathBuf {
    const SIZE: [usize; 2] = [604, 307];
    let is_wall = |x: usize, y: usize| {
        let random = Random::new(0).numbered((x / 2) as u64).numbered((y / 2) as u64);
        let is_in_rack = |inset: usize| {
            (inset..70 - inset).contains(&(x % 110)) && (inset..18 - inset).contains(&(y % 60))
        };
        let has_racks = (110..520).contains(&x) && (60..260).contains(&y);
        (has_racks && (is_in_rack(2) || (is_in_rack(0) && random.chance(0.5)))) || random.chance(0.002)
    };
    let mut image = format!("P5\n{} {}\n255\n", SIZE[0], SIZE[1]).into_bytes();
    image.extend(
        (0..SIZE[0] * SIZE[1]).map(|cell| if is_wall(cell % SIZE[0], cell / SIZE[0]) { 0 } else { 254 }),
    );
    written("depot.pgm", image);
    let settings =
        "resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
    written("depot.yaml", format!("image: depot.pgm\n{settings}\n"))
}

/// The whole process also counts what the planner builds before the first tick. The longer run shows
/// whether memory stays flat.
pub fn navigating_robots() -> Vec<Contender> {
    let space = format!("{{ type: continuous, map: {} }}", quoted(&depot()));
    let mut rows = String::from("x,y,goal_x,goal_y\n");
    for [start, goal] in
        journeys(&space, "count: 1000, body: { type: differential, radius: 0.1 }", [2.0, 2.0])
    {
        writeln!(rows, "{},{},{},{}", start.x, start.y, goal.x, goal.y).expect("a text takes it");
    }
    let start = format!("agents.robot.start={{ file: {} }}", quoted(&written("depot.csv", rows)));
    let space = format!("space={space}");
    let robots = |label: &str, changes: &[&str]| {
        let common = [space.as_str(), &start, "agents.robot.sensing=2", "stop.ticks=300"];
        Contender::scenario(label, "discs.yaml", &[&common, changes].concat())
    };
    let go_to = "agents.robot.algorithm={ type: go_to, speed: 0.5 }";
    vec![
        robots("drive", &[]).with_peak_memory(),
        robots("navigate", &[go_to]).at_most(10.0, "drive").with_peak_memory(),
        robots("navigate for longer", &[go_to, "stop.ticks=3000"]).with_peak_memory(),
        robots("drive, in all", &[]).whole_process(),
        robots("navigate, in all", &[go_to]).whole_process().against("drive, in all", Target::Beside),
    ]
}
