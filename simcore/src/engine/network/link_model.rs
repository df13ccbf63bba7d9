//! The communication model, with the links that it is about to judge.

use std::cell::Cell;

use super::outbox::OutgoingMessage;
use super::stations::Stations;
use crate::abi::{Cues, Fate, Hook, MediumAccess, Reach, Row, Scene, Signal, Slice, Span, Traffic};
use crate::engine::error::RunError;
use crate::engine::execute::{Failure, Scope, Singleton};
use crate::engine::state::WorldState;
use crate::neighbours::Radius;
use crate::values::Time;

pub(super) struct LinkModel {
    pub model: Singleton,
    overhears: bool,
    pub judges_arrivals: bool,
    pub measures_power: bool,
    /// The fate of every link, if the model need not be asked.
    pub fixed: Option<Fate>,
    pub holds_messages: bool,
    /// When the model wants to be woken, which only one that holds messages can.
    pub next_wake: Cell<Time>,
    pub signals: Vec<Signal>,
    /// One for each link.
    pub receivers: Vec<Row>,
    pub fates: Vec<Fate>,
    /// Likewise, or none if the model measures no power.
    pub powers: Vec<f64>,
}

impl LinkModel {
    /// Runs the model's `new`, and asks it about each group's reach.
    pub fn new(mut model: Singleton, state: &WorldState) -> Result<(Self, Vec<Radius>), Failure> {
        let holds_messages = model.role.description().holds_messages;
        let measures_power = model.role.description().measures_power;
        let next_wake = Cell::new(Time::NEVER);
        model.call(
            state,
            Hook::NEW,
            &Cues { next_wake: holds_messages.then_some(&next_wake), ..Cues::NONE },
        )?;
        let mut answers = Vec::new();
        for group in &state.population().facts {
            let answer = Cell::new(Reach {
                distance: group.sensing,
                overhears: false,
                judges_arrivals: false,
                fixed: Fate::OUT_OF_REACH,
            });
            model.call(state, Hook::REACH, &Cues { reach: Some(&answer), ..Cues::NONE })?;
            answers.push(answer.get());
        }
        let must_be_asked = holds_messages || measures_power;
        let links = Self {
            model,
            overhears: answers.iter().any(|answer| answer.overhears),
            judges_arrivals: answers.iter().any(|answer| answer.judges_arrivals),
            measures_power,
            fixed: Some(answers[0].fixed).filter(|fate| fate.0 < Fate::LOST && !must_be_asked),
            holds_messages,
            next_wake,
            signals: Vec::new(),
            receivers: Vec::new(),
            fates: Vec::new(),
            powers: Vec::new(),
        };
        Ok((links, answers.iter().map(|answer| Radius::new(answer.distance.max(0.0))).collect()))
    }

    pub fn clear_links(&mut self) {
        self.signals.clear();
        self.receivers.clear();
    }

    /// Adds the rows that a message might reach or disturb.
    #[inline]
    pub fn add_candidates(&mut self, state: &WorldState, stations: &Stations, message: &OutgoingMessage) {
        let bodies = state.on_air();
        let population = state.population();
        let own_row = population.rows[message.sender];
        let is_for_all = message.to == OutgoingMessage::EVERYONE || self.overhears;
        if is_for_all {
            stations.add_rows_in_reach(state, own_row, &mut self.receivers);
        }

        let Some(&row) = population.rows.get(message.to.index()) else { return };
        let addressee = &bodies[row];
        let is_missing = if addressee.is_alive() {
            !is_for_all || row == own_row
        } else {
            // One that was born in this tick is not yet among the bodies on the air.
            population.bodies[row].is_alive()
        };
        let sender = &bodies[own_row];
        let reach = stations.reach[sender.group.index()].length;
        if is_missing
            && (reach == f64::INFINITY
                || state.space().distance(sender.position, addressee.position) <= reach)
        {
            self.receivers.push(row);
        }
    }

    /// Ends a message whose links are the receivers added since the last one.
    #[inline]
    pub fn close_signal(&mut self, message: &OutgoingMessage, number: u64, sent: Time) {
        let start = self.signals.last().map_or(0, |signal| signal.links.end);
        self.signals.push(Signal {
            sent,
            number,
            sender: message.sender,
            to: message.to,
            bytes: message.len(),
            links: Span { start, end: self.receivers.len() as u32 },
        });
    }

    /// Fills in the fate of each link. `keys` must have one for each row, unless the fate is fixed.
    pub fn judge(
        &mut self,
        state: &WorldState,
        hook: Hook,
        keys: &[u64],
        medium: Option<&MediumAccess>,
    ) -> Result<(), RunError> {
        let fixed = self.fixed.filter(|_| hook == Hook::TRANSMIT);
        self.fates.clear();
        self.fates.resize(self.receivers.len(), fixed.unwrap_or(Fate(0)));
        if fixed.is_some() {
            return Ok(());
        }
        self.powers.clear();
        if self.measures_power && hook == Hook::TRANSMIT {
            self.powers.resize(self.receivers.len(), f64::NAN);
        }
        let traffic = Traffic {
            signals: Slice::new(&self.signals),
            receivers: Slice::new(&self.receivers),
            fates: Slice::writable(&mut self.fates),
            keys: Slice::new(keys),
            powers: Slice::writable(&mut self.powers),
        };
        let next_wake = self.holds_messages.then_some(&self.next_wake);
        let cues = Cues { traffic: Some(&traffic), medium, next_wake, ..Cues::NONE };
        call(&mut self.model, state, hook, &cues)
    }

    pub fn wake(&mut self, state: &WorldState, medium: &MediumAccess) -> Result<(), RunError> {
        let cues = Cues { medium: Some(medium), next_wake: Some(&self.next_wake), ..Cues::NONE };
        call(&mut self.model, state, Hook::WAKE, &cues)
    }
}

fn call(model: &mut Singleton, state: &WorldState, hook: Hook, cues: &Cues) -> Result<(), RunError> {
    if let Some(next_wake) = cues.next_wake {
        next_wake.set(Time::NEVER);
    }
    let scene = Scene { bodies: Slice::new(state.on_air()), ..state.scene() };
    model.call_in(state, &scene, Scope::Radio, hook, cues).map_err(|failure| failure.into_error(state))?;
    if let Some(next_wake) = cues.next_wake {
        next_wake.set(next_wake.get().max(state.clock().now()));
    }
    Ok(())
}
