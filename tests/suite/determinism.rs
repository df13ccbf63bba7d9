//! One seed, one result.

use dunlin_tests::{STANDARD, bundled, library};
use proptest::prelude::*;
use rayon::prelude::*;
use simcore::scenario::{Run, Scenario};
use simcore::{
    Checkpoint, Digest, Duration, Event, EventKind, Execution, MessageCounts, Origin, Outcome, Registry,
    Time, xy,
};

use crate::harness::{Script, executions, finish, scenario, seconds, seeded, square, start};

/// Uses every standard component that works in continuous space.
const MENAGERIE: &str = "
clock: { tick: 100ms }
stop: { ticks: 25, on_objective: false }
record: { events: [message, proximity] }
space: { type: continuous, size: [200, 160], obstacles: [{ rect: [60, 40, 90, 70] }, { circle: { centre: [140, 100], radius: 15 } }], zones: { nest: { rect: [0, 0, 50, 160] } } }
items: { food: { count: 40, reach: 5, deliver_to: nest }, victim: { count: 20, reach: 5, work: 300ms } }
environment: { type: pheromone, cell: 10, diffusion: 50 }
agents:
  ant: { count: 9, sensing: 30, algorithm: ant_colony }
  bird: { count: 45, sensing: 20, algorithm: [{ type: flocking, speed: 30 }, { type: beacon, probability: 0.5 }] }
  courier: { count: 4, body: { type: holonomic, radius: 3 }, algorithm: { type: go_to, goal: [110, 55], speed: 60 } }
  drifter: { count: 8, algorithm: [constant_velocity, { type: consensus, rate: 0.01 }] }
  epuck:
    count: 20
    body: { type: epuck, radius: 4, axle: 6 }
    max_speed: 40
    sensing: 30
    sensors: { occlusion: true, miss: 0.1, range_noise: 1, drift: { heading: 0.01 }, rays: { range: 15, noise: 0.1 } }
    battery: { capacity: 75, per_distance: 1 }
    algorithm: [{ type: wander, speed: 40 }, probe]
  forager: { count: 5, sensing: 30, algorithm: { type: forage, item: food, speed: 80 } }
  glider: { count: 5, body: { type: car, radius: 2, turn_radius: 9 }, algorithm: { type: drive, speed: 50, turn_noise: 2 } }
  guard: { count: 2, algorithm: { type: waypoints, points: [[5, 5], [50, 9]], speed: 90 } }
  mapper: { count: 6, sensing: 30, algorithm: heatmap_walk }
  medic: { count: 4, sensing: 30, algorithm: { type: auction, item: victim, speed: 80 } }
  nurse: { count: 3, sensing: 30, algorithm: { type: nearest_task, item: victim, speed: 80 } }
  pack: { count: 6, algorithm: grey_wolf }
  scout: { count: 6, algorithm: particle_swarm }
  particle: { count: 6, algorithm: { type: vicsek, speed: 9 } }
  post: { count: 3, algorithm: [static, echo] }
  prober: { count: 2, algorithm: { type: traffic, rate: 5 } }
  rover: { count: 7, algorithm: [aim_random_walk, { type: ping, to: post-0, every: 130ms }] }
  tramp: { count: 12, algorithm: [random_walk, { type: gossip, source: tramp-0 }] }
objective: { type: find_target, step: 3, radius: 4 }
";

/// Uses every standard component that needs a grid.
const PASTURE: &str = "
stop: { ticks: 40 }
record: { events: [message, proximity] }
space: { type: grid, size: [24, 24], capacity: 3 }
environment: { type: grass, regrowth: 3 }
communication: { delay: 2.5s }
agents:
  resident: { count: 40, algorithm: schelling }
  sheep: { count: 200, algorithm: [{ type: sheep, reproduction: 0.5 }, { type: beacon, probability: 0.1 }] }
  wolf: { count: 50, algorithm: wolf }
";

const ACTIVATIONS: [&str; 5] = [
    "synchronous",
    "sequential",
    "random",
    "{ type: random, groups: [wolf] }",
    "{ type: synchronous, groups: [sheep, wolf] }",
];

const RADIOS: [&str; 5] = [
    "range",
    "{ type: range, delay: 150ms, loss: 0.2 }",
    "{ type: range, range: 45, line_of_sight: true, jitter: 250ms }",
    "{ type: direct, delay: 100ms, loss: { type: gilbert_elliott, to_bad: 0.3, to_good: 0.3 } }",
    "{ type: radio, shadowing_db: 4, wall_loss_db: 10, collisions: true, bitrate: 20000 }",
];

const FAULTS: &str = "[
  { at: 0.35, disconnect: { group: bird, share: 0.3 }, for: 0.6 }, { at: 0.5, partition: [[ant, post], [rover]], for: 1 },
  { at: 0.9, kill: [ant-1, bird-2, post-1] }, { at: 1.2, jam: { centre: [100, 80], radius: 40 }, for: 0.5 },
  { at: 0.4, stuck: [epuck-1, bird-3], for: 0.9 }, { at: 0.6, blind: { group: epuck, share: 0.5 }, for: 1 }]";

fn menageries() -> impl Strategy<Value = Scenario> {
    (any::<u32>(), prop::sample::select(&RADIOS[..]), any::<bool>(), any::<bool>()).prop_map(
        |(seed, radio, wraps, faulty)| {
            let mut scenario = scenario(MENAGERIE);
            scenario.set("seed", &seed.to_string()).unwrap().set("space.wrap", &wraps.to_string()).unwrap();
            scenario
                .set("communication", radio)
                .unwrap()
                .set("faults", if faulty { FAULTS } else { "[]" })
                .unwrap();
            scenario
        },
    )
}

fn digest(mut run: Run) -> Digest {
    run.finish().unwrap();
    run.world().digest().unwrap()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn threads_chunks_vectors_and_recording_never_change_the_digest(mut scenario in menageries()) {
        let unrecorded = digest(scenario.start(&bundled()).unwrap());
        let [first, others @ ..] = executions().map(|execution| {
            let mut run = scenario.keep_events().execution(execution).start(&bundled()).unwrap();
            while run.advance().unwrap().is_none() {
                run.is_recorded().then(|| run.world().metrics());
            }
            (run.drain_events().collect::<Vec<_>>(), run.world().messages(), digest(run))
        });
        prop_assert_eq!(first.2, unrecorded);
        prop_assert!(others.iter().all(|other| *other == first));
    }

    #[test]
    fn cutting_a_span_into_different_calls_never_changes_the_digest(
        scenario in menageries(),
        cuts in prop::collection::vec(prop::option::of(0..400_u64), 0..30),
    ) {
        let mut run = scenario.start(&bundled()).unwrap();
        let end = Time::ZERO + Duration::from_millis(2500);
        let world = run.world_mut();
        for cut in cuts {
            match cut {
                Some(millis) => drop(world.step_by(Duration::from_millis(millis).min(end - world.clock().now())).unwrap()),
                None if world.next_event() <= Some(end) => drop(world.step().unwrap()),
                None => {}
            }
        }
        world.step_by(end - world.clock().now()).unwrap();
        prop_assert_eq!(world.digest().unwrap(), digest(scenario.start(&bundled()).unwrap()));
    }
}

/// Goes on from the bytes of a checkpoint after every `every` advances, and returns all that can be seen.
fn with_restarts(
    scenario: &mut Scenario,
    every: usize,
) -> (Vec<Event>, MessageCounts, Option<Outcome>, Digest) {
    let registry = bundled();
    let mut events = Vec::new();
    let mut run = scenario.keep_events().start(&registry).unwrap();
    for advances in 0.. {
        events.extend(run.drain_events());
        if advances % every == 0 && every < usize::MAX {
            run = scenario
                .resume(&registry, &Checkpoint::from_bytes(&run.checkpoint().unwrap().to_bytes()).unwrap())
                .unwrap();
        }
        if run.advance().unwrap().is_some() {
            break;
        }
    }
    events.extend(run.drain_events());
    (events, run.world().messages(), run.world().objective().cloned(), digest(run))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn going_on_from_a_checkpoint_changes_nothing(mut scenario in menageries(), restarts in 3..12_usize) {
        scenario.set("objective.radius", "12").unwrap().set("agents.bird.count", "15").unwrap();
        let mut run = scenario.start(&bundled()).unwrap();
        let advances = std::iter::from_fn(|| run.advance().unwrap().is_none().then_some(())).count();
        prop_assert!(with_restarts(&mut scenario, advances / restarts + 1) == with_restarts(&mut scenario, usize::MAX));
    }
}

#[test]
fn a_checkpoint_holds_births_deaths_and_fields() {
    for activation in ACTIVATIONS {
        let mut pasture = scenario(&format!(
            "{PASTURE}\nactivation: {activation}\npartitions: {{ count: 2, synchronised: false }}"
        ));
        assert!(with_restarts(&mut pasture, 7) == with_restarts(&mut pasture, usize::MAX), "{activation}");
    }
}

#[test]
fn births_and_deaths_give_one_digest_in_every_activation_and_partitioning() {
    for (activation, synchronised) in
        ACTIVATIONS.into_iter().flat_map(|order| [(order, true), (order, false)])
    {
        let mut pasture = scenario(PASTURE);
        pasture
            .set("activation", activation)
            .unwrap()
            .set("partitions", &format!("{{ count: 2, synchronised: {synchronised} }}"))
            .unwrap();
        // Recording keeps the dead for longer, until their leaving has been noticed.
        let unrecorded = digest(pasture.start(&bundled()).unwrap());
        let digests = executions()
            .map(|execution| digest(pasture.keep_events().execution(execution).start(&bundled()).unwrap()));
        assert_eq!(digests, [unrecorded; 4], "{activation}");
    }
}

#[test]
fn keeping_the_dead_changes_nothing_among_the_living() {
    for activation in ACTIVATIONS {
        let [cleared, kept] = [false, true].map(|keeps| {
            let mut run = finish(&format!("{PASTURE}\nactivation: {activation}\nkeep_dead: {keeps}"));
            let living: Vec<_> = run.world().agents().map(|agent| (agent.name(), agent.position())).collect();
            let events: Vec<_> = run.drain_events().collect();
            (living, run.world().metrics(), run.world().messages(), events)
        });
        assert!(cleared.3.iter().filter(|event| event.kind == EventKind::Died).count() > 1000);
        assert!(cleared == kept, "{activation}");
    }
}

#[test]
fn a_world_gives_one_digest_whether_or_not_its_bodies_are_reordered_in_memory() {
    let mut large = scenario(MENAGERIE);
    large.set("agents.bird.count", "2500").unwrap();
    large.set("agents.bird.sensing", "4").unwrap();
    large.set("faults", FAULTS).unwrap();
    for mut scenario in [large, scenario(MENAGERIE), scenario(PASTURE)] {
        let mut digest_with = |execution| digest(scenario.execution(execution).start(&bundled()).unwrap());
        let never_reordered = digest_with(Execution::default().forced_spatial_sort(false));
        for execution in executions() {
            assert_eq!(digest_with(execution.forced_spatial_sort(true)), never_reordered);
        }
    }
}

#[test]
fn a_large_world_uses_the_threads_that_it_is_given() {
    let mut large = scenario(MENAGERIE);
    large.set("agents.bird.count", "2500").unwrap();
    large.set("stop.ticks", "1").unwrap();
    let mut run = large.execution(Execution::default().threads(2)).start(&bundled()).unwrap();
    run.finish().unwrap();
    assert_eq!(run.world().threads(), 2);
}

/// While such an agent waits for a part of its sum, rayon gives its thread another chunk of agents.
#[test]
fn an_agent_may_use_rayon_itself() {
    let summing = || {
        Script::default().on_step(|ctx, _| {
            let slowly = |term: u32| {
                std::thread::sleep(std::time::Duration::from_micros(100));
                term
            };
            let sum: u32 = (1..=8).into_par_iter().map(slowly).sum();
            ctx.set_velocity(xy(f64::from(sum) / 360.0, 0.0));
        })
    };
    let digest_with = move |execution| {
        let mut world = square().group(summing().group("a", 64)).execution(execution).build().unwrap();
        world.step_by(seconds(10)).unwrap();
        world.digest().unwrap()
    };
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(digest_with(Execution::default().threads(8).forced_chunks(1))));
    let on_threads =
        receiver.recv_timeout(std::time::Duration::from_secs(120)).expect("there is no deadlock");
    assert_eq!(on_threads, digest_with(Execution::default().threads(1)));
}

#[test]
fn every_standard_plugin_gives_the_same_digest_carried_and_loaded() {
    let mut loaded = Registry::new();
    STANDARD.into_iter().for_each(|folder| loaded.load(library(folder)).unwrap());
    let judged = ["agreement", "coverage", "finish_items", "rendezvous"]
        .map(|objective| scenario(MENAGERIE).set("objective", objective).unwrap().clone());
    let mut untried: Vec<_> =
        loaded.components().filter(|component| *component.origin() != Origin::BuiltIn).collect();
    for mut scenario in [scenario(MENAGERIE), scenario(PASTURE)].into_iter().chain(judged) {
        for execution in executions() {
            let [carried, shared] =
                [&bundled(), &loaded].map(|registry| scenario.execution(execution).start(registry).unwrap());
            untried
                .retain(|component| !shared.world().components().any(|used| used.name() == component.name()));
            assert_eq!(digest(carried), digest(shared));
        }
    }
    assert!(untried.is_empty(), "no scenario here uses {untried:?}");
}

#[test]
fn the_digest_sees_the_seed_and_state_that_no_table_shows() {
    let of = |seed: u32, more: &str| {
        let head = "stop: { ticks: 1 }\nspace: { type: continuous, size: [9, 9] }";
        digest(start(&format!(
            "{head}\nseed: {seed}\nagents: {{ a: {{ count: 2, start: {{ at: [1, 1] }}, algorithm: {more}"
        )))
    };
    assert_ne!(of(1, "static } }"), of(2, "static } }"));
    assert_ne!(of(1, "{ type: ping, to: a-1, at: 5 } } }"), of(1, "{ type: ping, to: a-1, at: 6 } } }"));
    assert_ne!(
        of(1, "beacon } }\ncommunication: { delay: 5 }"),
        of(1, "beacon } }\ncommunication: { delay: 6 }")
    );
    assert_ne!(of(1, "{ type: ant_colony, deposit: 1 } } }"), of(1, "{ type: ant_colony, deposit: 2 } } }"));
}

#[test]
fn another_algorithm_or_group_leaves_starts_target_and_losses_as_they_were() {
    let observed = |groups: &str| {
        let run = finish(&format!(
            "seed: 5\nstop: {{ ticks: 40 }}\nspace: {{ type: continuous, size: [99, 99] }}\n\
             objective: {{ type: find_target, radius: 0 }}\ncommunication: {{ type: direct, loss: 0.5 }}\nagents: {{ {groups} }}"
        ));
        let posts = run.world().agents().filter(|agent| agent.group() == "post");
        let posts: Vec<_> =
            posts.map(|agent| (agent.position(), format!("{:?}", agent.attribute("heard")))).collect();
        (posts, run.world().objective().unwrap().position)
    };
    let alone = observed("post: { count: 5, algorithm: beacon }");
    assert_eq!(
        alone,
        observed(
            "post: { count: 5, algorithm: [beacon, static] }, ant: { count: 3, algorithm: random_walk }"
        )
    );
}

#[test]
fn the_order_of_keys_changes_nothing() {
    let a = "a: { count: 3, algorithm: random_walk }";
    let b = "b: { algorithm: flocking, count: 4 }";
    let head = "stop: { ticks: 5 }\nspace: { type: continuous, size: [99, 99] }";
    assert_eq!(
        digest(start(&format!("{head}\nagents: {{ {a}, {b} }}"))),
        digest(start(&format!("agents: {{ {b}, {a} }}\n{head}")))
    );
}

#[test]
fn whether_a_limit_is_passed_depends_on_neither_the_threads_nor_the_recording() {
    let unheard = "agents: { a: { count: 40, sensing: 0, algorithm: beacon } }";
    let grazing = "agents: { a: { count: 90, algorithm: sheep } }\nenvironment: grass";
    for (agents, activation) in [(unheard, "synchronous"), (unheard, "random"), (grazing, "synchronous")] {
        for (execution, events) in
            executions().into_iter().flat_map(|execution| [(execution, "[]"), (execution, "[proximity]")])
        {
            let mut scenario = scenario(&format!(
                "stop: {{ ticks: 1 }}\nspace: {{ type: grid, size: [999, 99] }}\nlimits: {{ messages: 30 }}\n\
 activation: {activation}\nrecord: {{ events: {events} }}\n{agents}"
            ));
            let mut run = scenario.execution(execution).keep_events().start(&bundled()).unwrap();
            assert!(run.finish().unwrap_err().to_string().contains("the limit of 30 messages"));
        }
    }
}
