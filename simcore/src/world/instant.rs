//! The order of things within one instant.

use crate::abi::DueTimer;
use crate::engine::cast::{Cast, Delivery, Script};
use crate::engine::effects::{Failure, TimerOrder};
use crate::engine::error::RunError;
use crate::engine::faults::Faults;
use crate::engine::goal::Goal;
use crate::engine::journal::{EventKind, Journal, NO_AGENT};
use crate::engine::post::{Arrivals, Inboxes, Post, Surroundings};
use crate::engine::proximity::Proximity;
use crate::engine::swarm::Swarm;
use crate::engine::timers::Timers;
use crate::time::Time;

pub(super) struct Engine {
    pub swarm: Swarm,
    pub cast: Cast,
    pub timers: Timers,
    pub post: Post,
    pub faults: Faults,
    pub proximity: Proximity,
    pub goal: Option<Goal>,
    pub journal: Journal,
    pub timers_fired: u64,
    pub scratch: Scratch,
}

/// Buffers that rounds reuse.
#[derive(Default)]
pub(super) struct Scratch {
    due_timers: Vec<(u32, DueTimer)>,
    arrivals: Arrivals,
    inboxes: Inboxes,
    timer_orders: Vec<TimerOrder>,
}

impl Engine {
    #[inline]
    fn next_tick(&self) -> Option<Time> {
        let clock = self.swarm.clock;
        clock.tick_length().map(|length| Time::ZERO + length * (clock.tick() + 1))
    }

    #[inline]
    pub fn next_event(&self) -> Option<Time> {
        let unsent = (!self.post.outbox.letters.is_empty()).then_some(self.swarm.clock.now());
        let events = [unsent, self.next_tick(), self.faults.next(), self.timers.next(), self.post.next()];
        events.into_iter().flatten().min().filter(|&instant| instant < Time::NEVER)
    }

    pub fn run_instant(&mut self, now: Time) -> Result<(), RunError> {
        let is_tick = self.next_tick() == Some(now);
        self.swarm.clock.now = now;
        self.swarm.clock.tick += u64::from(is_tick);
        let mut rounds = 0;

        for seat in self.faults.take_effect(&mut self.swarm, &mut self.journal) {
            self.kill(seat, NO_AGENT);
        }
        self.handle_what_is_due(&mut rounds)?;
        if is_tick {
            self.tick()?;
        } else if self.swarm.clock.tick_length().is_none() {
            self.judge()?;
        }
        self.handle_what_is_due(&mut rounds)
    }

    fn tick(&mut self) -> Result<(), RunError> {
        self.sense();
        self.swarm.begin_tick(self.faults.is_calm());
        self.act()?;
        self.apply()?;
        if let Some(goal) = &mut self.goal {
            goal.step(&self.swarm).map_err(|failure| failure.into_error(&self.swarm))?;
        }
        self.judge()?;
        self.dispatch()?;
        self.swarm.end_tick();
        Ok(())
    }

    fn sense(&mut self) {
        let swarm = &mut self.swarm;
        if let Some(new_rows) =
            self.cast.workers.install(swarm.population.living, |parallel| swarm.prepare_tick(parallel))
        {
            self.cast.repack(&mut swarm.population);
            self.post.follow_rows(&new_rows, &swarm.population);
        }
        self.proximity.sense(swarm, &mut self.journal);
    }

    fn act(&mut self) -> Result<(), RunError> {
        let script = Script::Tick { notices: self.proximity.notices() };
        self.cast.run_all(&mut self.swarm, script).map_err(|failure| self.error(failure))
    }

    /// Lets what the agents asked for take effect, in the order of their ids.
    pub fn apply(&mut self) -> Result<(), RunError> {
        let orders = &mut self.scratch.timer_orders;
        for bench in self.cast.workers.used() {
            let effects = &mut bench.desk.effects;
            effects.write_to(&mut self.swarm);
            self.post.outbox.append(&mut effects.outbox);
            orders.append(&mut effects.timers);
        }
        self.cast.workers.cleared();
        orders.sort_by_key(|order| order.seat);
        let population = &self.swarm.population;
        orders.drain(..).for_each(|order| self.timers.obey(order, population, self.swarm.clock.now()));
        if self.timers.len() > self.swarm.limits.messages {
            let owners = self.timers.owners().filter_map(|id| population.living_seat(id));
            return Err(self.swarm.limit_passed("messages", self.swarm.limits.messages, owners));
        }
        Ok(())
    }

    pub fn kill(&mut self, seat: u32, killer: u32) {
        if self.swarm.population.body(seat).is_alive() {
            let id = self.swarm.population.id(seat);
            self.swarm.kill(seat);
            self.timers.cancel_all_of(id);
            self.faults.forget(id);
            self.journal.note(
                self.swarm.clock,
                &self.swarm.population,
                EventKind::Died,
                [seat, killer],
                None,
            );
        }
    }

    fn judge(&mut self) -> Result<(), RunError> {
        let Some(goal) = &mut self.goal else { return Ok(()) };
        let verdict = goal.judge(&self.swarm, &mut self.journal).map_err(|failure| self.error(failure))?;
        let Some((news, mut audience)) = verdict else { return Ok(()) };
        self.cast
            .run_some(&self.swarm, &mut audience, Script::News(news))
            .map_err(|failure| self.error(failure))?;
        self.apply()
    }

    fn dispatch(&mut self) -> Result<(), RunError> {
        self.post.dispatch(Surroundings {
            swarm: &self.swarm,
            faults: &self.faults,
            journal: &mut self.journal,
        })
    }

    /// Runs rounds of timers and messages until none is left for this instant.
    fn handle_what_is_due(&mut self, rounds: &mut usize) -> Result<(), RunError> {
        let now = Some(self.swarm.clock.now());
        self.dispatch()?;
        while self.timers.next() == now || self.post.next() == now {
            *rounds += 1;
            self.run_round(*rounds > self.swarm.limits.rounds)?;
            self.apply()?;
            self.dispatch()?;
        }
        Ok(())
    }

    fn run_round(&mut self, is_one_too_many: bool) -> Result<(), RunError> {
        let (swarm, Scratch { due_timers, arrivals, inboxes, .. }) = (&self.swarm, &mut self.scratch);
        self.timers.take_due(&swarm.population, swarm.clock.now(), due_timers);
        self.timers_fired += due_timers.len() as u64;
        let around = Surroundings { swarm, faults: &self.faults, journal: &mut self.journal };
        self.post.receive(around, &self.cast.roles, arrivals)?;
        inboxes.sort(arrivals, due_timers, swarm.population.rows.len());
        if is_one_too_many {
            let senders = arrivals
                .envelopes
                .iter()
                .filter_map(|envelope| swarm.population.living_seat(envelope.sender));
            return Err(swarm.limit_passed(
                "rounds",
                swarm.limits.rounds,
                inboxes.rows.iter().map(|&row| swarm.population.bodies[row as usize].seat).chain(senders),
            ));
        }
        let mail = Delivery {
            inboxes: &inboxes.mail,
            envelopes: &arrivals.envelopes,
            contents: arrivals.contents(),
        };
        let script =
            Script::Handle { timers: (!due_timers.is_empty()).then_some(&inboxes.timers), mail: &mail };
        self.cast.run_some(swarm, &mut inboxes.rows, script).map_err(|failure| failure.into_error(swarm))?;
        self.post.finish(arrivals);
        Ok(())
    }

    fn error(&self, failure: Failure) -> RunError {
        failure.into_error(&self.swarm)
    }
}
