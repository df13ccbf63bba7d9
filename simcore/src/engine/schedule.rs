//! The order of things within one instant.

use super::Engine;
use super::activation::{ActivationPlan, Order};
use super::error::RunError;
use super::execute::{Phase, RoundMail};
use super::network::{Arrivals, Inboxes, Surroundings};
use super::state::WorldState;
use crate::abi::{DueTimer, Hook, NO_SEAT, Row, Seat};
use crate::values::Time;

/// For agents that act in turn, threads help only to sort, and so need this many times the agents.
const AGENTS_PER_SORTED: usize = 32;

/// Buffers that rounds and stages reuse.
#[derive(Default)]
pub(super) struct Scratch {
    due_timers: Vec<(Row, DueTimer)>,
    arrivals: Arrivals,
    inboxes: Inboxes,
    seats: Vec<Seat>,
    rows: Vec<Row>,
    turns: Vec<Row>,
}

/// The instant.
impl Engine {
    #[inline]
    fn next_tick(&self) -> Option<Time> {
        let clock = self.state.clock();
        clock.tick_length().map(|length| Time::ZERO + length * (clock.tick() + 1))
    }

    #[inline]
    pub fn next_event(&self) -> Option<Time> {
        Some(self.next_instant().min(self.network.next_wake())).filter(|&first| first < Time::NEVER)
    }

    /// The next event but for the wakes of the communication model.
    #[inline]
    pub fn next_instant(&self) -> Time {
        let unsent = (!self.network.outbox.messages.is_empty()).then_some(self.state.clock().now());
        let events = [unsent, self.next_tick(), self.faults.next(), self.timers.next()];
        events
            .iter()
            .fold(self.network.next_message(), |first, event| first.min(event.unwrap_or(Time::NEVER)))
    }

    /// Runs the next instant, and the wakes before it, unless it comes after `end`. Returns whether one has run.
    ///
    /// A wake alone is no instant: it changes nothing that agents or the objective can see.
    pub fn run_next_instant(&mut self, end: Time, activation: &ActivationPlan) -> Result<bool, RunError> {
        let mut instant = self.next_instant();
        let mut wakes_now = 0;
        while self.network.next_wake() < instant && self.network.next_wake() <= end {
            let now = self.network.next_wake();
            wakes_now = if now == self.state.clock().now() { wakes_now + 1 } else { 0 };
            self.state.set_clock(now, self.state.clock().tick());
            self.state.tune_indexes();
            let around =
                Surroundings { state: &self.state, faults: &mut self.faults, event_log: &mut self.event_log };
            self.network.do_duties(around, wakes_now >= self.state.limits().rounds)?;
            instant = instant.min(self.network.next_message());
        }
        if instant > end || instant == Time::NEVER {
            return Ok(false);
        }
        self.run_instant(instant, activation).map(|()| true)
    }

    fn run_instant(&mut self, now: Time, activation: &ActivationPlan) -> Result<(), RunError> {
        let is_tick = self.next_tick() == Some(now);
        self.state.set_clock(now, self.state.clock().tick() + u64::from(is_tick));
        self.network.count_time_until(now, self.state.population());
        self.put_away_the_dead();
        self.state.tune_indexes();
        let mut rounds = 0;

        for seat in self.faults.take_effect(&mut self.state, &mut self.event_log) {
            self.kill(seat, NO_SEAT);
        }
        self.handle_what_is_due(&mut rounds)?;
        if is_tick {
            self.tick(activation)?;
        } else if self.state.clock().tick_length().is_none() {
            self.judge()?;
        }
        self.handle_what_is_due(&mut rounds)
    }

    /// Runs rounds of timers and messages until none is left for this instant.
    fn handle_what_is_due(&mut self, rounds: &mut usize) -> Result<(), RunError> {
        let now = self.state.clock().now();
        self.dispatch()?;
        loop {
            let is_one_too_many = *rounds >= self.state.limits().rounds;
            if self.network.has_duty_at(now) {
                let around = Surroundings {
                    state: &self.state,
                    faults: &mut self.faults,
                    event_log: &mut self.event_log,
                };
                self.network.do_duties(around, is_one_too_many)?;
            } else if let Some(hook) = self.take_what_is_due(now)? {
                self.run_round(hook, is_one_too_many)?;
                self.apply()?;
                self.dispatch()?;
            } else {
                return Ok(());
            }
            *rounds += 1;
        }
    }

    /// Takes the timers and messages of the next round, if there is one, and returns the hook for the messages.
    #[inline]
    fn take_what_is_due(&mut self, now: Time) -> Result<Option<Hook>, RunError> {
        let state = &self.state;
        let Scratch { due_timers, arrivals, .. } = &mut self.scratch;
        if self.network.next_notice() == now {
            due_timers.clear();
            self.network.receive_unacknowledged(state, self.agents.roles(), arrivals)?;
            return Ok(Some(Hook::UNACKNOWLEDGED));
        }
        if self.timers.next() != Some(now) && self.network.next_arrival() != now {
            return Ok(None);
        }
        self.timers.take_due(state.population(), now, due_timers);
        self.timers_fired += due_timers.len() as u64;
        let around = Surroundings { state, faults: &mut self.faults, event_log: &mut self.event_log };
        self.network.receive(around, self.agents.roles(), arrivals)?;
        Ok(Some(Hook::MAIL))
    }

    fn run_round(&mut self, hook: Hook, is_one_too_many: bool) -> Result<(), RunError> {
        let state = &self.state;
        let population = state.population();
        let Scratch { due_timers, arrivals, inboxes, .. } = &mut self.scratch;
        inboxes.sort(arrivals, due_timers, state);
        if is_one_too_many {
            let receivers = inboxes.rows.iter().map(|&row| population.bodies[row].seat);
            let senders =
                arrivals.envelopes.iter().filter_map(|envelope| population.living_seat(envelope.sender));
            return Err(state.limit_passed("rounds", state.limits().rounds, receivers.chain(senders)));
        }
        let mail = RoundMail {
            hook,
            inboxes: &inboxes.mail,
            powers: &inboxes.powers,
            hops: &arrivals.hops,
            envelopes: &arrivals.envelopes,
            contents: arrivals.contents(),
        };
        let timers = (!due_timers.is_empty()).then_some(&inboxes.timers);
        let outcome = self.agents.run_some(state, &mut inboxes.rows, Phase::Handle { timers, mail: &mail });
        outcome.map_err(|failure| failure.into_error(state))?;
        self.network.finish(arrivals);
        Ok(())
    }

    fn dispatch(&mut self) -> Result<(), RunError> {
        let around =
            Surroundings { state: &self.state, faults: &mut self.faults, event_log: &mut self.event_log };
        self.network.dispatch(around)
    }
}

/// The tick.
impl Engine {
    /// A tick that uses the pool runs on it whole, since each hand-over to it costs a wake-up.
    fn tick(&mut self, activation: &ActivationPlan) -> Result<(), RunError> {
        let living = self.state.population().living;
        let work = if activation.is_synchronous() { living } else { living / AGENTS_PER_SORTED };
        match self.agents.threads_for(work) {
            Some(threads) => threads.install(|| self.run_phases(activation, true)),
            None => self.run_phases(activation, false),
        }
    }

    fn run_phases(&mut self, activation: &ActivationPlan, parallel: bool) -> Result<(), RunError> {
        self.begin_tick(activation, parallel);
        self.act(activation)?;
        self.step_environment()?;
        self.step_objective()?;
        self.judge()?;
        self.dispatch()?;
        if self.state.hardware().has_batteries {
            self.settle_batteries();
        }
        self.state.end_tick();
        Ok(())
    }

    fn begin_tick(&mut self, activation: &ActivationPlan, parallel: bool) {
        let by_group = activation.is_synchronous();
        if let Some(new_rows) = self.spatial_sort.prepare_tick(&mut self.state, by_group, parallel) {
            self.network.follow_rows(Row(0), &new_rows, self.state.population());
            // The repack is where memory peaks.
            drop(new_rows);
            self.state.repack(self.agents.roles_mut());
        }
        self.proximity.begin_tick(self.state.population(), &self.event_log);
        if self.state.hardware().has_bodies {
            self.bodies.contacts.begin_tick();
        }
        self.state.begin_tick(activation.is_all_at_once(), self.faults.has_no_faults());
    }

    /// Sense, Act and Apply: for all agents at once, or stage by stage.
    fn act(&mut self, activation: &ActivationPlan) -> Result<(), RunError> {
        let first_newborn = self.state.population().next_seat();
        self.agents.prepare(&self.state).map_err(|failure| self.error(failure))?;
        if activation.is_all_at_once() {
            self.act_all_at_once()?;
        } else {
            let mut seats = std::mem::take(&mut self.scratch.seats);
            for stage in 0..activation.stages.len() {
                activation.list(stage, self.state.population(), first_newborn, &mut seats);
                self.act_in_stage(activation, stage, &mut seats)?;
            }
            self.scratch.seats = seats;
        }
        self.agents.release_prepared();
        Ok(())
    }

    fn act_all_at_once(&mut self) -> Result<(), RunError> {
        self.proximity.sense(&self.state, self.state.population().active_seats(), &mut self.event_log);
        let phase = Phase::Tick { notices: self.proximity.notices() };
        self.agents.run_all(&mut self.state, phase).map_err(|failure| self.error(failure))?;
        self.apply()
    }

    fn act_in_stage(
        &mut self,
        activation: &ActivationPlan,
        stage: usize,
        seats: &mut [Seat],
    ) -> Result<(), RunError> {
        let random = activation.random_for(self.state.clock().tick(), stage);
        match &activation.order {
            Order::Synchronous => return self.act_together(seats),
            Order::Sequential | Order::Random => {}
            Order::Custom(reorder) => reorder(self, seats, &random)?,
        }
        // No row changes during a tick, and looking them up is quickest before the shuffle.
        let mut rows = std::mem::take(&mut self.scratch.turns);
        rows.clear();
        rows.extend(seats.iter().map(|&seat| self.state.population().rows[seat]));
        if matches!(activation.order, Order::Random) {
            random.shuffle(&mut rows);
        }
        self.act_in_turn(&rows)?;
        self.scratch.turns = rows;
        Ok(())
    }

    fn act_together(&mut self, seats: &[Seat]) -> Result<(), RunError> {
        self.proximity.sense(&self.state, seats.iter().copied(), &mut self.event_log);
        let rows = &mut self.scratch.rows;
        rows.clear();
        rows.extend(seats.iter().map(|&seat| self.state.population().rows[seat]));
        rows.sort_unstable();
        let phase = Phase::Tick { notices: self.proximity.notices() };
        self.agents.run_some(&self.state, rows, phase).map_err(|failure| self.error(failure))?;
        self.apply()
    }

    fn act_in_turn(&mut self, mut rows: &[Row]) -> Result<(), RunError> {
        let seat_in = |state: &WorldState, row: Row| state.population().bodies[row].seat;
        if !self.state.has_only_ideal_agents() {
            return rows.iter().try_for_each(|&row| self.act_together(&[seat_in(&self.state, row)]));
        }
        while !rows.is_empty() {
            let next = if self.proximity.is_active() { &rows[..1] } else { rows };
            let seats = next.iter().map(|&row| seat_in(&self.state, row));
            self.proximity.sense(&self.state, seats, &mut self.event_log);
            let taken = self.agents.take_turns(&mut self.state, next, self.proximity.notices());
            rows = &rows[taken.map_err(|failure| self.error(failure))?..];
            self.apply()?;
        }
        Ok(())
    }

    fn step_environment(&mut self) -> Result<(), RunError> {
        let Some(environment) = &mut self.environment else { return Ok(()) };
        environment.run(&mut self.state, Hook::STEP).map_err(|failure| failure.into_error(&self.state))?;
        self.pending.append(environment.requests());
        self.apply()
    }

    fn step_objective(&mut self) -> Result<(), RunError> {
        for objective in self.objective.iter_mut().chain(&mut self.observers) {
            objective.step(&self.state).map_err(|failure| failure.into_error(&self.state))?;
        }
        Ok(())
    }

    fn judge(&mut self) -> Result<(), RunError> {
        for observer in &mut self.observers {
            observer.measure(&self.state).map_err(|failure| failure.into_error(&self.state))?;
        }
        let Some(objective) = &mut self.objective else { return Ok(()) };
        let verdict =
            objective.judge(&self.state, &mut self.event_log).map_err(|failure| self.error(failure))?;
        let Some((news, mut audience)) = verdict else { return Ok(()) };
        let outcome = self.agents.run_some(&self.state, &mut audience, Phase::News(news));
        outcome.map_err(|failure| self.error(failure))?;
        self.apply()
    }
}
