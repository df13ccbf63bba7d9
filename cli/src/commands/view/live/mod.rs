//! A running simulation, which the page watches and controls.

mod frame_options;
mod interventions;
mod player;
mod settings;

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use simcore::Registry;

use super::server::{Answer, Backend};
use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::output::Output;
use frame_options::FrameOptions;
use interventions::{Intervention, Interventions};
use player::Player;
use settings::{Launcher, Settings};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Setup,
    /// Gets nothing if the last frame that the page has `seen` is still current.
    Frame {
        seen: Option<u64>,
        look: FrameOptions,
    },
    Play,
    Pause,
    /// Ticks in a second; none is as fast as it goes.
    Speed {
        rate: Option<f64>,
    },
    Tick,
    Event,
    Find {
        name: String,
    },
    Act {
        act: Intervention,
        name: String,
    },
    Restart {
        settings: Settings,
    },
    /// Gets a scenario that comes to the current state.
    Offer,
}

pub struct Live {
    launcher: Launcher,
    player: Player,
    interventions: Interventions,
    space: Value,
    /// Tells this run from those before a restart, and from those of an earlier process.
    serial: String,
    /// Counts the changes that a frame would show.
    version: u64,
}

impl Live {
    pub fn start(
        arguments: &ScenarioArguments,
        registry: &Registry,
        output: Output,
    ) -> Result<Self, Failure> {
        let (launcher, run) = Launcher::first(arguments, registry)?;
        output.warn(run.warnings());
        let space = super::space::describe(run.world().space(), run.world().zones());
        Ok(Self {
            launcher,
            space,
            interventions: Interventions::new(&run),
            player: Player::new(run),
            serial: std::process::id().to_string(),
            version: 0,
        })
    }

    fn setup(&self) -> Value {
        let run = self.player.run();
        let world = run.world();
        let groups = || world.groups().map(|(name, _)| name);
        json!({
            "name": run.resolved_values()["name"],
            "ground": self.space,
            "groups": groups().collect::<Vec<_>>(),
            "hardware": super::hardware::describe(run.resolved_values(), groups(), world.attributes().count()),
            "attributes": world.attributes().collect::<Vec<_>>(),
            "sendingAttribute": world.sending_attribute(),
            "itemKinds": world.item_kinds().collect::<Vec<_>>(),
            "hasTicks": world.clock().tick_length().is_some(),
            "live": {
                "serial": self.serial,
                "isUntouched": self.version == 0,
                "fields": world.components().flat_map(|component| component.fields()).collect::<Vec<_>>(),
                "settings": Settings::of(run),
                "components": self.launcher.components(),
            },
        })
    }

    fn change(&mut self, change: impl FnOnce(&mut Player)) -> Result<Answer, String> {
        change(&mut self.player);
        self.version += 1;
        Ok(Answer::Nothing)
    }
}

impl Backend for Live {
    type Request = Request;

    fn answer(&mut self, request: Request) -> Result<Answer, String> {
        let world = self.player.run().world();
        match request {
            Request::Setup => Ok(Answer::Json(self.setup())),
            Request::Frame { seen, .. } if seen == Some(self.version) => Ok(Answer::Nothing),
            Request::Frame { look: options, .. } => {
                let interventions = self.interventions.len();
                let header = json!({ "serial": self.serial, "version": self.version, "acts": interventions });
                Ok(Answer::Frame(options.frame(&mut self.player, header)))
            }
            Request::Play => self.change(Player::play),
            Request::Pause => self.change(Player::pause),
            Request::Speed { rate } if rate.is_some_and(|rate| rate < 0.01) => {
                Err("the least speed is 0.01".into())
            }
            Request::Speed { rate } => self.change(|player| player.rate = rate),
            Request::Tick => self.change(Player::one_tick),
            Request::Event => self.change(Player::one_instant),
            Request::Find { name } => match world.agent_named(&name) {
                Some(agent) => Ok(Answer::Json(agent.id().number().into())),
                None => Err(format!("no living agent is named {name}")),
            },
            Request::Act { act: intervention, name } => {
                let run = self.player.unfinished_run()?;
                self.interventions.schedule(intervention, &name, run)?;
                self.change(Player::instant)
            }
            Request::Restart { settings } => {
                let run = self.launcher.again(settings)?;
                self.interventions = Interventions::new(&run);
                self.serial = format!("{} {}", std::process::id(), self.version);
                self.change(|player| player.replace(run))
            }
            Request::Offer => Ok(Answer::Json(self.interventions.scenario_so_far(self.player.run()))),
        }
    }

    fn work(&mut self) -> Duration {
        let (has_stepped, rest) = self.player.work();
        if has_stepped {
            self.version += 1;
        }
        rest
    }
}
