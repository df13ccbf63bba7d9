//! Runs the algorithms' hooks over chunks of agents.

use std::cell::Cell;

use super::effects::{Cause, Failure};
use super::hands::Hands;
use super::movement::Mover;
use super::population::Population;
use super::session::{Desk, Session};
use super::swarm::Swarm;
use super::workers::{Execution, Workers};
use crate::abi::{
    Body, Content, Cues, Dealt, DueTimer, Envelope, Hook, Judgement, Mail, Notice, Slice, Span, ValueTable,
};
use crate::geometry::Vec3;
use crate::plugin::{Drafts, Invocation, Role};
use crate::time::Duration;

/// The messages that arrive in one round.
pub(crate) struct Delivery<'a> {
    /// Indices into the arrays below, dealt to the agents of the round.
    pub inboxes: &'a Hands<u32>,
    pub envelopes: &'a [Envelope],
    /// The messages as each type that is spoken here decodes them.
    pub contents: Vec<(&'static ValueTable, Vec<Option<Content<'a>>>)>,
}

/// What the agents of a round do.
#[derive(Clone, Copy)]
pub(crate) enum Script<'a> {
    New,
    /// The notices are dealt by seat.
    Tick {
        notices: Option<&'a Hands<Notice>>,
    },
    /// Both are dealt to the agents of the round.
    Handle {
        timers: Option<&'a Hands<DueTimer>>,
        mail: &'a Delivery<'a>,
    },
    News(Judgement),
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Bench {
    drafts: Vec<Body>,
    rows: Vec<u32>,
    moves: Vec<Vec3>,
    attributes: Vec<f64>,
    spans: Vec<Span>,
    pub desk: Desk,
}

pub(crate) struct Cast {
    /// Each group's roles.
    pub roles: Vec<Vec<Role>>,
    pub workers: Workers<Bench>,
}

impl Cast {
    pub fn new(roles: Vec<Vec<Role>>, execution: Execution) -> Self {
        Self { roles, workers: Workers::new(execution) }
    }

    /// Lays out all that belongs to an agent in the order of the rows, so that a pass over the rows
    /// is a pass over memory.
    pub fn repack(&mut self, population: &mut Population) {
        for (roles, members) in self.roles.iter_mut().zip(population.repack()) {
            roles.iter_mut().for_each(|role| role.rearrange(&members));
        }
    }

    /// Runs a script for every agent. Unless one fails, the drafts become the bodies.
    pub fn run_all(&mut self, swarm: &mut Swarm, script: Script) -> Result<(), Failure> {
        let mut drafts = std::mem::take(&mut swarm.tick_start);
        let bodies = &swarm.population.bodies;
        drafts.truncate(bodies.len());
        drafts.extend_from_slice(&bodies[drafts.len()..]);
        let stage = Stage { swarm, roles: &self.roles, script };
        self.workers.each_chunk(&mut drafts, |bench, first, drafts| {
            drafts.copy_from_slice(&bodies[first..][..drafts.len()]);
            bench.rows.clear();
            bench.rows.extend(first as u32..(first + drafts.len()) as u32);
            stage.run(bench, first, drafts, false);
        });
        self.failure()?;
        let any_moved = self.workers.used().fold(false, |any, bench| any | bench.desk.effects.any_moved);
        swarm.replace_all(drafts, any_moved);
        Ok(())
    }

    /// Runs a script for the agents in these rows, each of which appears once. Their changed
    /// bodies are left among the effects.
    #[inline]
    pub fn run_some(&mut self, swarm: &Swarm, rows: &mut [u32], script: Script) -> Result<(), Failure> {
        let (stage, population) = (Stage { swarm, roles: &self.roles, script }, &swarm.population);
        self.workers.each_chunk(rows, |bench, first, rows| {
            let mut drafts = std::mem::take(&mut bench.drafts);
            bench.rows.clear();
            bench.rows.extend_from_slice(rows);
            drafts.clear();
            drafts.extend(bench.rows.iter().map(|&row| population.bodies[row as usize]));
            stage.run(bench, first, &mut drafts, true);
            bench.drafts = drafts;
        });
        self.failure()
    }

    /// The failure of the lowest id, whichever thread met it.
    #[inline]
    fn failure(&mut self) -> Result<(), Failure> {
        if self.workers.used().all(|bench| bench.desk.effects.failure.is_none()) {
            return Ok(());
        }
        let failures = self.workers.used().filter_map(|bench| bench.desk.effects.failure.take());
        failures.min_by_key(|failure| failure.seat).map_or(Ok(()), Err)
    }
}

#[derive(Clone, Copy)]
struct Stage<'a> {
    swarm: &'a Swarm,
    roles: &'a [Vec<Role>],
    script: Script<'a>,
}

/// Drafts of one group, with what a call needs to go with them.
struct Run<'a> {
    drafts: Drafts<'a>,
    rows: &'a [u32],
    desk: &'a mut Desk,
}

impl Stage<'_> {
    /// `first` is the place of the chunk's first agent in the round.
    #[inline]
    fn run(&self, bench: &mut Bench, first: usize, drafts: &mut [Body], keep_changed: bool) {
        let Bench { rows, moves, attributes, spans, desk, .. } = bench;
        let population = &self.swarm.population;
        moves.resize(moves.len().max(drafts.len()), Vec3::ZERO);
        let mut done = 0;
        for bodies in drafts.chunk_by_mut(|a, b| a.group == b.group) {
            let (count, keys) = (bodies.len(), population.keys(bodies[0].group));
            attributes.clear();
            if !keys.range().is_empty() {
                for body in &*bodies {
                    population.attributes.of(body, keys).iter().for_each(|&value| attributes.push(value));
                }
            }
            desk.turn_to_new_drafts();
            let drafts = Drafts { bodies, moves: &mut moves[..count], attributes, keys };
            let mut run = Run { drafts, rows: &rows[done..][..count], desk };
            self.play(&mut run, first + done, spans);
            self.settle(run, keep_changed);
            done += count;
        }
    }

    #[inline]
    fn play(&self, run: &mut Run, first: usize, spans: &mut Vec<Span>) {
        let roles = &self.roles[run.drafts.bodies[0].group.index()];
        let (own, none) = (first..first + run.rows.len(), Cues::default());
        let each_role =
            |run: &mut Run, hook, cues| roles.iter().for_each(|role| self.call(run, role, hook, cues));
        match self.script {
            Script::New => each_role(run, Hook::NEW, &none),
            Script::Tick { notices } => {
                if let Some(notices) = notices {
                    spans.clear();
                    spans.extend(run.drafts.bodies.iter().map(|body| notices.spans[body.seat as usize]));
                    let dealt = Dealt { spans: Slice::new(spans), items: Slice::new(&notices.items) };
                    for role in roles.iter().filter(|role| role.description().notices_proximity) {
                        self.call(
                            run,
                            role,
                            Hook::PROXIMITY,
                            &Cues { proximity: Some(&dealt), ..Cues::default() },
                        );
                    }
                }
                each_role(run, Hook::STEP, &none);
            }
            Script::Handle { timers, mail } => {
                if let Some(Hands { spans, items }) = timers {
                    let dealt = Dealt { spans: Slice::new(&spans[own.clone()]), items: Slice::new(items) };
                    each_role(run, Hook::TIMERS, &Cues { timers: Some(&dealt), ..Cues::default() });
                }
                let Delivery { inboxes: Hands { spans, items }, envelopes, contents } = mail;
                for role in roles {
                    if let Some((_, contents)) =
                        contents.iter().find(|(table, _)| std::ptr::eq(*table, role.message_table()))
                    {
                        let inboxes =
                            Dealt { spans: Slice::new(&spans[own.clone()]), items: Slice::new(items) };
                        let mail = Mail {
                            inboxes,
                            envelopes: Slice::new(envelopes),
                            contents: Slice::new(contents),
                        };
                        self.call(run, role, Hook::MAIL, &Cues { mail: Some(&mail), ..Cues::default() });
                    }
                }
            }
            Script::News(news) => {
                each_role(run, Hook::NEWS, &Cues { news: Some(&Cell::new(news)), ..Cues::default() })
            }
        }
    }

    /// After a failure only lower ids still run, so that the one reported is the lowest of all.
    #[inline]
    fn call(&self, run: &mut Run, role: &Role, hook: Hook, cues: &Cues) {
        let scene = self.swarm.scene(&self.swarm.population.bodies);
        let mut first = 0;
        loop {
            if let Some(Failure { seat: Some(failed), .. }) = run.desk.effects.failure {
                run.drafts
                    .bodies
                    .iter_mut()
                    .filter(|body| body.seat >= failed)
                    .for_each(|body| body.flags |= Body::DEAD);
            }
            let mut session = Session::new(self.swarm, role, run.rows, run.desk);
            let culprit = match role.run(
                Invocation { hook, scene: &scene, cues },
                &mut run.drafts,
                first,
                &mut session,
            ) {
                Ok(()) => return,
                Err(culprit) => culprit,
            };
            let failure =
                Failure { seat: Some(run.drafts.bodies[culprit].seat), cause: session.into_cause() };
            run.desk.effects.failure = Some(failure);
            first = culprit + 1;
        }
    }

    #[inline]
    fn settle(&self, Run { drafts, desk, .. }: Run, keep_changed: bool) {
        const ASKED: u16 = Body::MOVE_BY | Body::MOVE_TO | Body::STEERED;
        let (swarm, effects, width) = (self.swarm, &mut desk.effects, drafts.keys.range().len());
        let mover = Mover {
            space: &*swarm.space,
            is_flat: swarm.bounds.dimensions() == 2,
            max_speed: swarm.population.facts[drafts.bodies[0].group.index()].max_speed,
            tick_seconds: swarm.clock.tick_length().map_or(f64::INFINITY, Duration::as_secs_f64),
            is_tick: matches!(self.script, Script::Tick { .. }),
        };
        for (index, (body, asked)) in drafts.bodies.iter_mut().zip(&*drafts.moves).enumerate() {
            if body.has(Body::DEAD) {
                continue;
            }
            if width > 0 {
                effects.note_writes(
                    body.attributes,
                    &drafts.attributes[index * width..][..width],
                    &swarm.population.attributes,
                );
            }
            let may_change = mover.is_tick || body.has(ASKED);
            if may_change {
                match mover.settle(body, *asked) {
                    Ok(moved) => effects.any_moved |= moved,
                    Err(_) if effects.failure.as_ref().is_some_and(|known| known.seat < Some(body.seat)) => {}
                    Err(vector) => {
                        effects.failure = Some(Failure { seat: Some(body.seat), cause: Cause::Move(vector) })
                    }
                }
            }
            body.flags &= !ASKED;
            if may_change && keep_changed {
                effects.bodies.push(*body);
            }
        }
    }
}
