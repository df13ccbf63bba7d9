//! A recorded run, turned into frames that wait in a temporary file.

mod fields;
mod impairments;
mod states;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Answer, Backend};
use crate::arguments::Changes;
use crate::failure::Failure;
use crate::output::{Output, Progress, counted};
use crate::results::{Manifest, StoredScenario, StoredTables};
use states::States;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    Setup,
    Recorded { index: usize },
}

pub struct Replay {
    pub setup: Value,
    frames: File,
    /// Where each frame starts, and then where the last one ends.
    starts: Vec<u64>,
}

impl Replay {
    /// It needs the run's map, and none of its plugins.
    pub fn read(folder: &Path, changes: &Changes, most_bytes: u64, output: Output) -> Result<Self, Failure> {
        let manifest = Manifest::of_run(folder)?;
        let stored = StoredScenario::open(folder, changes)?;
        stored.check_files_exist("space.")?;
        let (space, zones) = stored.scenario.space()?;
        let values = stored.scenario.values();
        if let Some(file) = stored.first_changed_file("space.", &manifest)? {
            let warning = format!("{} has changed since this run, and is shown as it is now", file.display());
            output.warn(&[warning]);
        }
        let tables = StoredTables::of(folder)?;
        let groups = sorted_keys(&values["agents"]);
        let item_kinds = sorted_keys(&values["items"]);
        let mut states = States::open(&tables, &groups, &item_kinds, &manifest, space.bounds())?;
        let mut frames = tempfile::tempfile()?;
        let mut starts = vec![0];
        let progress = Progress::open_ended("states read", output);
        loop {
            match states.next() {
                Ok(Some(frame)) => frames.write_all(&frame)?,
                Ok(None) => break,
                Err(_) if !tables.has_ended => break,
                Err(why) => return Err(why),
            }
            let end = frames.stream_position()?;
            starts.push(end);
            progress.count_one();
            if end > most_bytes {
                let fitting = counted(starts.len() - 2, "state");
                let limit = most_bytes >> 20;
                return Err(Failure::input(format!(
                    "an exported file holds up to {limit} MB of states, which here is {fitting}; record fewer with `record.every`"
                )));
            }
        }
        if starts.len() == 1 {
            return Err(Failure::input(format!("{} holds no whole state to show", folder.display())));
        }
        if let Some(warning) = tables.warning() {
            output.warn(&[format!("{warning}; {} can be shown", counted(starts.len() - 1, "whole state"))]);
        }
        let radio = &values["communication"];
        let ranges = groups.iter().map(|&group| {
            let sensing = &values["agents"][group]["sensing"];
            let reach = (radio["type"] == "range").then(|| radio["range"].as_f64().or(sensing.as_f64()));
            json!([sensing, reach])
        });
        let partitions = &values["partitions"];
        let shares = if partitions["synchronised"] == false { partitions["count"].clone() } else { 1.into() };
        let topics = values["record"]["events"].as_array();
        let has_messages = topics.is_some_and(|topics| topics.contains(&"message".into()));
        let zones = zones.iter().map(|(name, shape)| (name.as_str(), shape));
        let group_names = groups.iter().map(|name| name.as_str());
        let setup = json!({
            "name": values["name"],
            "ground": super::space::describe(&*space, zones),
            "groups": groups,
            "hardware": super::hardware::describe(values, group_names, manifest.attributes.len()),
            "attributes": manifest.attributes,
            "sendingAttribute": manifest.sending_attribute,
            "itemKinds": item_kinds,
            "hasTicks": values["clock"]["tick"] != "none",
            "recorded": {
                "frames": starts.len() - 1,
                "names": states.names(),
                "ranges": ranges.collect::<Vec<_>>(),
                "fields": states.describe_fields(),
                "shares": shares,
                "chart": states.chart.as_json(),
                "hasMessages": has_messages,
            },
        });
        Ok(Self { setup, frames, starts })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn frame(&mut self, index: usize) -> io::Result<Vec<u8>> {
        let Some(&[start, end]) = self.starts.get(index..).and_then(<[u64]>::first_chunk) else {
            return Err(io::Error::other(format!("there is no state {index}")));
        };
        let mut bytes = vec![0; (end - start) as usize];
        self.frames.seek(SeekFrom::Start(start))?;
        self.frames.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn sorted_keys(section: &Value) -> Vec<&String> {
    let mut keys: Vec<&String> = section.as_object().into_iter().flat_map(|members| members.keys()).collect();
    keys.sort();
    keys
}

impl Backend for Replay {
    type Request = Request;

    fn answer(&mut self, request: Request) -> Result<Answer, String> {
        match request {
            Request::Setup => Ok(Answer::Json(self.setup.clone())),
            Request::Recorded { index } => {
                self.frame(index).map(Answer::Frame).map_err(|error| error.to_string())
            }
        }
    }
}
