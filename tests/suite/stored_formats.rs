//! What a release stored must open whole in every later one. The fixtures never change.

use dunlin_tests::{bundled, root};
use serde_json::Value;
use simcore::Checkpoint;
use simcore::scenario::Scenario;

use crate::harness::Folder;

/// Between them they use every standard component, and hold timers, faults and messages in flight.
const RUNS: [&str; 4] = ["gathering", "menagerie", "pasture", "radio"];

fn first_release() -> Folder {
    let folder = Folder::with("");
    folder.copy_in("tests/fixtures/v1", ".");
    folder
}

#[test]
fn a_stored_checkpoint_gives_back_the_state_that_its_summary_describes() {
    let folder = first_release();
    let mut used = Vec::new();
    for name in RUNS {
        let checkpoint =
            Checkpoint::open(folder.files(&format!("{name}/checkpoints")).last().unwrap()).unwrap();
        let scenario =
            Scenario::open(root().join(format!("tests/fixtures/v1/{name}/scenario.yaml"))).unwrap();
        let now = serde_json::json!(scenario.resume(&bundled(), &checkpoint).unwrap().summary().unwrap());
        let then: Value = serde_json::from_str(&folder.read(&format!("{name}/summary.json"))).unwrap();
        for (key, value) in
            then.as_object().unwrap().iter().filter(|(key, _)| !["timing", "version"].contains(&key.as_str()))
        {
            match value.as_object() {
                Some(members) => members
                    .iter()
                    .for_each(|(inner, value)| assert_eq!(now[key][inner], *value, "{name}: {inner}")),
                None => assert_eq!(now[key], *value, "{name}: {key}"),
            }
        }
        used.extend(then["plugins"].as_object().unwrap().keys().cloned());
    }
    used.sort();
    used.dedup();
    assert_eq!(used.len(), 24, "{used:?}");
}

/// Each is the state one tick after its checkpoint of version 1.
#[test]
fn a_stored_checkpoint_of_version_2_gives_the_state_that_version_1_leads_to() {
    for name in RUNS {
        let fixtures = root().join("tests/fixtures");
        let mut scenario = Scenario::open(fixtures.join(format!("v1/{name}/scenario.yaml"))).unwrap();
        scenario.set("stop.ticks", "11").unwrap();
        let resumed = |file: String, version: u8| {
            let bytes = std::fs::read(fixtures.join(file)).unwrap();
            let checkpoint = Checkpoint::from_bytes(&bytes).unwrap();
            assert!(bytes[8] == version && checkpoint.to_bytes() == bytes);
            scenario.resume(&bundled(), &checkpoint).unwrap()
        };
        let mut first = resumed(format!("v1/{name}/checkpoints/{:020}.checkpoint", 10), 1);
        first.finish().unwrap();
        let second = resumed(format!("v2/{name}.checkpoint"), 2);
        assert_eq!(second.world().clock().tick(), 11);
        assert_eq!(second.world().digest(), first.world().digest(), "{name}");
        assert_eq!(second.world().messages(), first.world().messages(), "{name}");
    }
}

#[test]
fn a_stored_run_is_replayed_and_goes_on_as_if_it_had_never_stopped() {
    let folder = first_release();
    for name in RUNS {
        assert_eq!(folder.json(&["view", name, "--export", "replay.html"])["frames"], 2);
        let resumed = folder.json(&["resume", name, "--set", "stop.ticks=20"]);
        let fresh = folder.json(&["run", &format!("{name}/scenario.yaml"), "--out", "fresh", "--force"]);
        assert_eq!((&resumed["ticks"], &resumed["digest"]), (&20.into(), &fresh["digest"]));
        if name == "radio" {
            // Its nodes send all the time, and the first release gave the last of them the wrong reason.
            let events = folder.read("radio/events.csv");
            folder.write("radio/events.csv", events.replace(",collision", ",receiver_sending"));
        }
        folder.json(&["diff", name, "fresh"]);
        if folder.path(&format!("{name}/metrics.csv")).exists() {
            // Every row is as long as the stored header, which has no totals.
            let [stored, fresh] =
                [name, "fresh"].map(|run| folder.table(&format!("{run}/metrics.csv"))[0].len());
            assert!(stored < fresh);
        }
    }
}

#[test]
fn a_stored_sweep_is_collected_from_its_journals_with_every_column_as_it_was() {
    let folder = first_release();
    let tables = || ["runs", "summary", "paired"].map(|name| folder.table(&format!("sweep/{name}.csv")));
    let then = tables();
    ["runs", "summary", "paired"].into_iter().for_each(|name| folder.write(&format!("sweep/{name}.csv"), ""));
    let outcome = folder.json(&["sweep", "sweep.yaml", "--out", "sweep"]);
    assert_eq!((&outcome["runs"], &outcome["ran"]), (&12.into(), &0.into()));
    for (then, now) in then.iter().zip(tables()) {
        assert!(!then.is_empty() && then.len() <= now.len());
        for (then, now) in then.iter().zip(now) {
            // An interval's last digits depend on the platform's mathematics.
            let is_same = |a: &String, b: &String| {
                a == b
                    || a.parse::<f64>().is_ok_and(|a| (a - b.parse::<f64>().unwrap()).abs() <= 1e-9 * a.abs())
            };
            assert!(then.iter().all(|(column, cell)| is_same(cell, &now[column])), "{then:?} {now:?}");
        }
    }
}

#[test]
fn a_stored_sweep_gets_runs_from_another_binary_only_once_that_has_repeated_some() {
    let folder = first_release();
    let refused = folder.dunlin(&["sweep", "sweep", "--set", "sweep.seeds=4"]);
    refused.assert_fails(2, &["has changed", "the dunlin binary that began them", "--recheck"]);
    assert_eq!(folder.json(&["sweep", "sweep", "--set", "sweep.seeds=4", "--recheck"])["ran"], 4);
    assert!(folder.read("sweep/report.html").contains("from 1 of the runs"));
}
