//! Finds the paths of a MovingAI `.scen` file with the `pathfinding` crate's A*, and prints what each took.
//!
//! Steps go to the eight cells around and cut no corner, as in Dunlin.

use std::time::Instant;

use pathfinding::directed::astar::astar;

/// The crate needs costs with a total order, so lengths are counted in billionths.
const STRAIGHT: u64 = 1_000_000_000;
const DIAGONAL: u64 = 1_414_213_562;
const AROUND: [Cell; 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

type Cell = (i32, i32);

fn shortest(rows: &[&[u8]], start: Cell, goal: Cell) -> Option<u64> {
    let is_free = |x: i32, y: i32| rows.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&b'.');
    let successors = |&(x, y): &Cell| {
        let open = AROUND
            .into_iter()
            .filter(move |(dx, dy)| is_free(x + dx, y + dy) && is_free(x + dx, y) && is_free(x, y + dy));
        open.map(move |(dx, dy)| ((x + dx, y + dy), if dx * dy == 0 { STRAIGHT } else { DIAGONAL }))
    };
    let octile = |&(x, y): &Cell| {
        let [across, up] = [x.abs_diff(goal.0), y.abs_diff(goal.1)].map(u64::from);
        DIAGONAL * across.min(up) + STRAIGHT * across.abs_diff(up)
    };
    astar(&start, successors, octile, |&cell| cell == goal).map(|(_, cost)| cost)
}

fn main() {
    let read = |nth| std::fs::read_to_string(std::env::args().nth(nth).expect("a map and a scen are named"));
    let map = read(1).expect("the map can be read");
    let scen = read(2).expect("the scen can be read");
    let rows: Vec<&[u8]> = map.lines().skip(4).map(str::as_bytes).collect();
    let numbers = |line: &str| {
        line.split('\t').skip(4).take(4).map(|field| field.parse().expect("it is a cell")).collect()
    };
    let queries: Vec<Vec<i32>> = scen.lines().skip(1).map(numbers).collect();

    let began = Instant::now();
    let lengths = queries.iter().map(|query| shortest(&rows, (query[0], query[1]), (query[2], query[3])));
    let total: u64 = lengths.map(|length| length.expect("there is a way")).sum();
    let seconds = began.elapsed().as_secs_f64();

    let count = queries.len() as f64;
    let pace = 1e9 * seconds / count;
    let mean = total as f64 / STRAIGHT as f64 / count;
    println!(r#"{{"run_s": {seconds}, "ns_per_agent_step": {pace}, "path_length_mean": {mean}}}"#);
}
