//! An agent whose hooks are closures, so that a test can read as one small story.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use simcore::prelude::*;
use simcore::{Group, Start, Unacknowledged, World};

#[derive(Serialize, Deserialize)]
pub struct Note(pub u32);

impl Message for Note {
    const NAME: &str = "test.note";
}

/// It logs every message and timer, and its hooks may log more.
#[derive(Default, Serialize, Deserialize)]
pub struct Scripted {
    pub log: Vec<String>,
}

type Hook = Option<Arc<dyn Fn(&Context<Scripted>, &mut Vec<String>) + Send + Sync>>;
type Handler = Option<Arc<dyn Fn(&Context<Scripted>, Received<Note>) + Send + Sync>>;
type Notice = Option<Arc<dyn Fn(&Context<Scripted>, Unacknowledged<Note>) + Send + Sync>>;

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Script {
    #[serde(skip)]
    new: Hook,
    #[serde(skip)]
    step: Hook,
    #[serde(skip)]
    timer: Hook,
    #[serde(skip)]
    message: Handler,
    #[serde(skip)]
    unacknowledged: Notice,
}

impl Script {
    pub fn on_new(self, hook: impl Fn(&Context<Scripted>) + Send + Sync + 'static) -> Self {
        Self { new: Some(Arc::new(move |ctx, _| hook(ctx))), ..self }
    }

    pub fn on_step(
        self,
        hook: impl Fn(&Context<Scripted>, &mut Vec<String>) + Send + Sync + 'static,
    ) -> Self {
        Self { step: Some(Arc::new(hook)), ..self }
    }

    pub fn on_timer(self, hook: impl Fn(&Context<Scripted>) + Send + Sync + 'static) -> Self {
        Self { timer: Some(Arc::new(move |ctx, _| hook(ctx))), ..self }
    }

    pub fn on_message(
        self,
        hook: impl Fn(&Context<Scripted>, Received<Note>) + Send + Sync + 'static,
    ) -> Self {
        Self { message: Some(Arc::new(hook)), ..self }
    }

    pub fn on_unacknowledged(
        self,
        hook: impl Fn(&Context<Scripted>, Unacknowledged<Note>) + Send + Sync + 'static,
    ) -> Self {
        Self { unacknowledged: Some(Arc::new(hook)), ..self }
    }

    /// A group with one agent at each place.
    pub fn at(self, name: &str, places: &[(f64, f64)]) -> Group {
        let places: Vec<Vec3> = places.iter().map(|&(x, y)| xy(x, y)).collect();
        self.group(name, places.len()).start(Start::Positions(places))
    }

    pub fn group(self, name: &str, count: usize) -> Group {
        Group::new(name, count).role::<Scripted>(self)
    }
}

impl Agent for Scripted {
    type Params = Script;
    type Message = Note;

    fn new(ctx: &mut Context<Self>) -> Self {
        let mut agent = Self::default();
        ctx.params().new.iter().for_each(|hook| hook(ctx, &mut agent.log));
        agent
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        ctx.params().step.iter().for_each(|hook| hook(ctx, &mut self.log));
    }

    fn on_timer(&mut self, ctx: &mut Context<Self>, Timer(label): Timer) {
        self.log.push(format!("{} timer {label}", ctx.now().as_secs_f64()));
        ctx.params().timer.iter().for_each(|hook| hook(ctx, &mut self.log));
    }

    fn on_message(&mut self, ctx: &mut Context<Self>, note: Received<Note>) {
        let sender = if note.sender == AgentId::OUTSIDE { "outside".into() } else { note.sender.to_string() };
        self.log.push(format!("{} note {} from {sender}", ctx.now().as_secs_f64(), note.0));
        if let Some(hook) = &ctx.params().message {
            hook(ctx, note);
        }
    }

    fn on_unacknowledged(&mut self, ctx: &mut Context<Self>, note: Unacknowledged<Note>) {
        let addressee = note.to.map_or("someone".into(), |id| id.to_string());
        self.log.push(format!(
            "{} note {} unacknowledged by {addressee}",
            ctx.now().as_secs_f64(),
            note.content.0
        ));
        if let Some(hook) = &ctx.params().unacknowledged {
            hook(ctx, note);
        }
    }

    fn on_objective(&mut self, ctx: &mut Context<Self>, news: News) {
        self.log.push(format!("{} found by {}", ctx.now().as_secs_f64(), news.by.unwrap()));
    }
}

/// The log of an agent's first role.
pub fn heard(world: &World, agent: &str) -> Vec<String> {
    world.agent_named(agent).unwrap().state::<Scripted>(0).unwrap().log
}
