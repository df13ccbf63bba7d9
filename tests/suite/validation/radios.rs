//! The two standards, beside ns-3.44 and Bianchi's model.
//!
//! ns-3's figures are from the programs in `tests/peers/ns3`, as means of the runs from `--RngRun=1` on.

use std::collections::BTreeMap;

use super::Trial;
use crate::harness::assert_near;

/// The runs of one combination of a sweep.
struct Runs(Vec<BTreeMap<String, String>>);

impl Runs {
    fn of(trial: &Trial, values: &[(&str, &str)]) -> Self {
        let mut rows = trial.folder.table("out/runs.csv");
        rows.retain(|row| values.iter().all(|&(path, value)| row[path] == value));
        assert!(!rows.is_empty(), "{values:?}");
        Self(rows)
    }

    fn mean(&self, column: &str) -> f64 {
        self.0.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>() / self.0.len() as f64
    }

    fn heard_per_message(&self) -> f64 {
        self.mean("heard_sum") / self.mean("offered_sum")
    }

    /// Of frames of 1,000 bytes, in 20 seconds.
    fn megabits_per_second(&self) -> f64 {
        self.mean("heard_sum") * 8000.0 / 20.0 / 1e6
    }
}

/// A cell of a table, for a figure that is within its tolerance.
#[track_caller]
fn beside(measured: f64, of_ns3: f64, tolerance: f64, digits: usize) -> String {
    assert_near(measured, of_ns3, tolerance);
    format!("{measured:.digits$} ({of_ns3:.digits$})")
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

pub fn broadcasts() -> String {
    let trial = Trial::of("sweep", "ieee802_15_4", None);
    let of_ns3 = [
        (2, [0.9961, 0.9961, 3.759, 0.0]),
        (5, [0.9883, 0.9824, 4.072, 0.0002]),
        (10, [0.9725, 0.9552, 4.700, 0.0016]),
        (20, [0.9162, 0.8693, 6.213, 0.0177]),
        (50, [0.6183, 0.5003, 9.704, 0.1807]),
    ];
    let rows = of_ns3.map(|(nodes, [delivered, without_capture, delay, busy]): (u32, _)| {
        let [with, without] = ["true", "false"].map(|capture| {
            Runs::of(&trial, &[("agents.node.count", &nodes.to_string()), ("communication.capture", capture)])
        });
        let share = |runs: &Runs| runs.heard_per_message() / f64::from(nodes - 1);
        row(&[
            nodes.to_string(),
            beside(share(&with), delivered, 0.007, 3),
            beside(share(&without), without_capture, 0.008, 3),
            beside(1e3 * with.mean("delay_s_mean"), delay, 0.02 * delay, 2),
            beside(1.0 - with.mean("frames") / with.mean("offered_sum"), busy, 0.001 + 0.03 * busy, 3),
        ])
    });
    rows.concat()
}

pub fn two_senders() -> String {
    let trial = Trial::of("sweep", "two_senders", None);
    let of_ns3 = [
        ("They hear each other", "2.7", [(0.9992, 0.001), (0.9983, 0.001)]),
        ("They are hidden from each other", "100.0", [(0.9967, 0.001), (0.7212, 0.02)]),
    ];
    let rows = of_ns3.map(|(case, exponent, [with, without])| {
        let cell = |capture, (expected, tolerance)| {
            let runs =
                Runs::of(&trial, &[("communication.exponent", exponent), ("communication.capture", capture)]);
            beside(runs.heard_per_message(), expected, tolerance, 3)
        };
        row(&[case.into(), cell("true", with), cell("false", without)])
    });
    rows.concat()
}

/// Times are in microseconds, and frames carry 1,000 bytes.
struct Dcf {
    slot: f64,
    sifs: f64,
    data: f64,
    ack: f64,
    /// Bianchi's W and m.
    window: f64,
    doublings: i32,
}

impl Dcf {
    /// In Mb/s, for basic access.
    fn saturation_throughput(&self, stations: i32) -> f64 {
        let tries_at = |collision: f64| {
            let stages: f64 = (0..self.doublings).map(|stage| (2.0 * collision).powi(stage)).sum();
            2.0 / (1.0 + self.window + collision * self.window * stages)
        };
        let mut collision = 0.0;
        for _ in 0..200 {
            collision += 0.2 * (1.0 - (1.0 - tries_at(collision)).powi(stations - 1) - collision);
        }
        let tries = tries_at(collision);
        let idle = (1.0 - tries).powi(stations);
        let success = f64::from(stations) * tries * (1.0 - tries).powi(stations - 1);
        let difs = self.sifs + 2.0 * self.slot;
        let mean_slot =
            idle * self.slot + (1.0 - idle) * (self.data + difs) + success * (self.sifs + self.ack);
        success * 8000.0 / mean_slot
    }
}

pub fn saturation() -> String {
    let trial = Trial::of("sweep", "ieee802_11", None);
    let hidden = Trial::of("sweep", "hidden_stations", None);
    let b =
        Dcf { slot: 20.0, sifs: 10.0, data: 192.0 + 8288.0, ack: 192.0 + 112.0, window: 32.0, doublings: 5 };
    let a = Dcf { slot: 9.0, sifs: 16.0, data: 20.0 + 1388.0, ack: 20.0 + 24.0, window: 16.0, doublings: 6 };
    let standards =
        [("b", 1, b, [0.8126, 0.7605, 0.6997], 0.3614), ("a", 6, a, [4.512, 4.177, 3.836], 2.354)];
    let mut rows = String::new();
    for (standard, rate, dcf, of_ns3, hidden_in_ns3) in standards {
        let name = format!("`{standard}` at {rate} Mb/s");
        for (stations, of_ns3) in [5, 10, 20].into_iter().zip(of_ns3) {
            let values =
                [("communication.standard", standard), ("agents.station.count", &stations.to_string())];
            let measured = Runs::of(&trial, &values).megabits_per_second();
            let of_bianchi = dcf.saturation_throughput(stations);
            assert_near(measured, of_bianchi, 0.025 * of_bianchi);
            let cell = beside(measured, of_ns3, 0.02 * of_ns3, 3);
            rows += &row(&[name.clone(), stations.to_string(), cell, format!("{of_bianchi:.3}")]);
        }
        let measured = Runs::of(&hidden, &[("communication.standard", standard)]).megabits_per_second();
        let cell = beside(measured, hidden_in_ns3, 0.04 * hidden_in_ns3, 3);
        rows += &row(&[name, "2 that are hidden".into(), cell, "does not apply".into()]);
    }
    rows
}

#[test]
fn the_model_gives_the_figures_of_bianchis_own_table() {
    // His table III, at 1 Mb/s with 8,184 bits of payload, and 1 µs of propagation after each frame.
    let dcf =
        Dcf { slot: 50.0, sifs: 28.0, data: 8584.0 + 1.0, ack: 240.0 + 1.0, window: 32.0, doublings: 3 };
    for (stations, share) in [(2, 0.8473), (3, 0.8368)] {
        assert_near(dcf.saturation_throughput(stations) * 8184.0 / 8000.0, share, 1e-4);
    }
}
