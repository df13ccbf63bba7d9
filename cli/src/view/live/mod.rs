//! A running simulation, as the page may watch and poke it.

mod acts;
mod look;
mod player;
mod settings;

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use simcore::Registry;

use super::server::{Answer, Show};
use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::output::Output;
use acts::{Act, Acts};
use look::Look;
use player::Player;
use settings::{Launcher, Settings};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Setup,
    /// Gets nothing if the last frame that the page has `seen` is still current.
    Frame {
        seen: Option<u64>,
        look: Look,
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
        act: Act,
        name: String,
    },
    Restart {
        settings: Settings,
    },
    Offer,
}

pub struct Live {
    launcher: Launcher,
    player: Player,
    acts: Acts,
    ground: Value,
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
        let ground = super::ground::describe(run.world().space());
        Ok(Self {
            launcher,
            ground,
            acts: Acts::new(&run),
            player: Player::new(run),
            serial: std::process::id().to_string(),
            version: 0,
        })
    }

    fn setup(&self) -> Value {
        let (run, world) = (self.player.run(), self.player.run().world());
        json!({
            "name": run.resolved_values()["name"],
            "ground": self.ground,
            "groups": world.groups().map(|(name, _)| name).collect::<Vec<_>>(),
            "attributes": world.attributes().collect::<Vec<_>>(),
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

impl Show for Live {
    type Request = Request;

    fn answer(&mut self, request: Request) -> Result<Answer, String> {
        let world = self.player.run().world();
        match request {
            Request::Setup => Ok(Answer::Json(self.setup())),
            Request::Frame { seen, .. } if seen == Some(self.version) => Ok(Answer::Nothing),
            Request::Frame { look, .. } => {
                let header =
                    json!({ "serial": self.serial, "version": self.version, "acts": self.acts.len() });
                Ok(Answer::Frame(look.frame(&mut self.player, header)))
            }
            Request::Play => self.change(Player::play),
            Request::Pause => self.change(Player::pause),
            Request::Speed { rate } if rate.is_some_and(|rate| rate < 0.01) => {
                Err("the least speed is 0.01".into())
            }
            Request::Speed { rate } => self.change(|player| player.rate = rate),
            Request::Tick => self.change(Player::one_tick),
            Request::Event => self.change(Player::one_instant),
            Request::Find { name } => world
                .agent_named(&name)
                .map(|agent| Answer::Json(agent.id().number().into()))
                .ok_or_else(|| format!("no living agent is named {name}")),
            Request::Act { act, name } => {
                self.acts.schedule(act, &name, self.player.unfinished_run()?)?;
                self.change(Player::instant)
            }
            Request::Restart { settings } => {
                let run = self.launcher.again(settings)?;
                (self.acts, self.serial) =
                    (Acts::new(&run), format!("{} {}", std::process::id(), self.version));
                self.change(|player| player.replace(run))
            }
            Request::Offer => Ok(Answer::Json(self.acts.offer(self.player.run()))),
        }
    }

    fn work(&mut self) -> Duration {
        let (has_stepped, rest) = self.player.work();
        self.version += u64::from(has_stepped);
        rest
    }
}
