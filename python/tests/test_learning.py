"""The learning environments."""

import math
import pickle
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from harness import EXAMPLES, SCENARIOS, square
from pettingzoo.test import parallel_api_test, parallel_seed_test

import dunlin
from dunlin import rl

SPREAD = EXAMPLES / "spread.yaml"
DEATHS = {"faults": [{"at": 0.3, "kill": ["agent-1"]}, {"rate": 0.4, "kill": "agent"}]}


def eastward(state: rl.State) -> Any:
    return state.positions()[..., 0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"scenario": SPREAD, "group": "agent", "reward": eastward},
        {
            "scenario": SPREAD,
            "group": "agent",
            "reward": rl.gain(eastward),
            "set": DEATHS,
            "action": "direction",
        },
        {
            "scenario": SCENARIOS / "foraging.yaml",
            "group": "robot",
            "action": "drive",
            "set": {"stop.time": 4},
        },
        {"scenario": SCENARIOS / "city.yaml", "group": "drone", "speed": 30, "set": {"stop.ticks": 60}},
    ],
)
def test_pettingzoos_own_tests_pass(options: Any) -> None:
    parallel_api_test(rl.parallel_env(**options), num_cycles=100)
    parallel_seed_test(lambda: rl.parallel_env(**options))


def test_the_dead_are_terminated_once_and_the_rest_truncated_at_the_limit() -> None:
    env = rl.parallel_env(SPREAD, "agent", reward=eastward, set={"faults": DEATHS["faults"][:1]})
    env.reset()
    endings = []
    for tick in range(1, 26):
        observations, rewards, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, (0, 0)))
        assert all(env.observation_space(name).contains(row) for name, row in observations.items())
        endings += [(tick, name, "dead", rewards[name]) for name, is_so in terminated.items() if is_so]
        endings += [(tick, name, "limit") for name, is_so in truncated.items() if is_so]
    assert endings == [(3, "agent-1", "dead", 0), (25, "agent-0", "limit"), (25, "agent-2", "limit")]
    assert env.agents == []


def test_an_episode_is_the_run_of_the_same_seed_with_the_other_groups_radio_and_faults() -> None:
    def scenario(algorithm: object) -> dict[str, Any]:
        gossip = {"type": "gossip", "source": "other-0"}
        made = square([algorithm, gossip], ticks=8, communication={"range": 7, "delay": "700ms", "loss": 0.2})
        made["agents"]["other"] = {"count": 9, "algorithm": [gossip, "random_walk"]}
        return made | {"faults": [{"rate": 0.05, "disconnect": "other", "for": 2}]}

    recorded = dunlin.run(scenario({"type": "constant_velocity", "velocity": [1, -0.5]}), seed=4).agents
    seen = []

    def reward(state: rl.State) -> Any:
        seen.append(np.vstack([state.positions()[0], state.positions("other")[0]]))
        return state.attribute("informed")

    env = rl.parallel_env(scenario("external"), "bot", reward=reward, speed=2, attributes=["informed"])
    env.reset(seed=4)
    while env.agents:
        observations, rewards, *_ = env.step(dict.fromkeys(env.agents, (0.5, -0.25)))
        assert [row[-1] for row in observations.values()] == list(rewards.values())
    assert (np.vstack(seen) == recorded.query("tick > 0")[["x", "y"]]).all(axis=None)
    assert sum(rewards.values()) > 0


def test_an_observation_is_what_the_agents_own_step_senses_with_its_noise() -> None:
    sensed = {}

    @dunlin.algorithm("spy")
    @dataclass
    class Spy:
        def step(self, ctx: dunlin.Context) -> None:
            def own(vector: dunlin.Vec3) -> list[float]:
                return list(vector.rotated(-ctx.heading))[:2]

            row = [*list(ctx.position)[:2], *own(ctx.velocity), math.cos(ctx.heading), math.sin(ctx.heading)]
            row += [ctx.charge, *ctx.rays()]
            others = sorted(ctx.neighbours(), key=lambda other: other.offset.length())[:2]
            for other in others:
                row += [1 if other.group == "bot" else -1, *own(other.offset), *own(other.velocity)]
            row += [0] * 5 * (2 - len(others)) + [0]
            items = sorted(ctx.items(), key=lambda item: item.offset.length())[:1]
            sensed[ctx.name] = row + ([1, *own(items[0].offset)] if items else [0, 0, 0])

    scenario = square(["external", Spy], count=12, items={"food": {"count": 5}})
    scenario["agents"]["bot"] |= {
        "sensing": 5,
        "body": {"type": "differential", "radius": 0.2},
        "sensors": {
            "rays": {"count": 3, "range": 4},
            "drift": {"distance": 0.05, "heading": 0.1},
            "field_of_view": "200deg",
        },
        "battery": {"capacity": 100, "per_second": 1},
    }
    scenario["agents"]["post"] = {"count": 9, "algorithm": "static"}
    env = rl.parallel_env(scenario, "bot", reward=eastward, action="drive", neighbours=2, items=1)
    observations, _ = env.reset(seed=1)
    assert env.observation_names[6:12] == [
        "charge",
        "ray_0",
        "ray_1",
        "ray_2",
        "neighbour_0",
        "neighbour_0_x",
    ]
    while env.agents:
        following = env.step(dict.fromkeys(env.agents, (1, 0.2)))[0]
        for name, row in observations.items():
            np.testing.assert_allclose(row, sensed[name], atol=1e-5)
        observations = following


@pytest.mark.parametrize("threads", [1, 3])
def test_each_batched_world_is_a_single_one_on_its_seeds(threads: int) -> None:
    options: Any = {"reward": rl.gain(eastward), "set": DEATHS | {"faults.1.rate": 2}}
    batched = rl.batched_env(SPREAD, "agent", 5, threads=threads, **options)
    first = batched.reset(seed=10)
    actions = np.random.default_rng(0).uniform(-1, 1, (40, 5, 3, 2))
    steps = [batched.step(action) for action in actions]
    single = rl.parallel_env(SPREAD, "agent", **options)
    for world in range(5):
        seed = 10 + world
        single.reset(seed)
        assert (single.state() == first[world].flatten()).all()
        for action, step in zip(actions, steps, strict=True):
            rewards = single.step(dict(zip(single.possible_agents, action[world], strict=True)))[1]
            assert [rewards.get(name, 0) for name in batched.agents] == step.rewards[world].tolist()
            assert (single.state() == step.final_observations[world].flatten()).all()
            assert (step.terminated | step.truncated)[world] == (not single.agents)
            if not single.agents:
                seed += 5
                single.reset(seed)
            assert (single.state() == step.observations[world].flatten()).all()
        assert seed > 15


def test_the_default_reward_comes_with_the_objective_and_observations_may_be_ones_own() -> None:
    scenario = square(
        "static", count=1, ticks=50, objective={"type": "find_target", "at": [9, 5], "radius": 1.5}
    )
    scenario["agents"]["bot"]["start"] = {"at": [5, 5]}
    env = rl.parallel_env(scenario, "bot", action="direction", observe=lambda state: state.positions() / 10)
    env.reset()
    steps = [env.step({"bot-0": 1}) for _ in range(3)]
    assert [(step[1]["bot-0"], step[2]["bot-0"]) for step in steps] == [(0, False), (0, False), (1, True)]
    assert steps[-1][0]["bot-0"] == pytest.approx([0.8, 0.5])


def test_a_state_measures_distances_across_the_seam_of_a_torus_and_goes_stale() -> None:
    states = []

    def reward(state: rl.State) -> Any:
        for measured, places in [
            (state.distances(), state.positions()),
            (state.item_distances("landmark"), state.item_positions("landmark")),
        ]:
            gaps = (state.positions()[:, :, None] - places[:, None] + 1) % 2 - 1
            np.testing.assert_allclose(measured, np.linalg.norm(gaps, axis=3), atol=1e-12)
        assert not state.items_done("landmark").any()
        assert (state.ticks() == len(states) + 1).all()
        assert (state.velocities() == [1, -0.5]).all()
        states.append(state)
        return state.metric("polarisation")

    env = rl.batched_env(
        SPREAD, "agent", 7, reward=reward, set={"space.wrap": True, "items.landmark.count": 4}
    )
    env.reset()
    for _ in range(2):
        assert env.step(np.full((7, 3, 2), [9, -0.5])).rewards == pytest.approx(1)
    with pytest.raises(dunlin.ContextError, match="moved on"):
        states[0].positions()


def test_an_environment_can_be_sent_to_another_process() -> None:
    env = rl.parallel_env(SPREAD, "agent", reward=eastward, neighbours=1)
    first = env.reset(seed=5)[0]["agent-2"]
    assert (pickle.loads(pickle.dumps(env)).reset(seed=5)[0]["agent-2"] == first).all()


def test_mistakes_name_their_cause() -> None:
    for scenario, group, options, complaint in [
        (SPREAD, "agnet", {}, "no group named `agnet`; `agents` has `agent`"),
        (SPREAD, "agent", {}, "needs a `reward`"),
        (SPREAD, "agent", {"attributes": ["mood"]}, "attribute `mood`"),
        (SCENARIOS / "gossip.yaml", "west", {}, "needs a clock with ticks"),
    ]:
        with pytest.raises(dunlin.ScenarioError, match=complaint):
            rl.parallel_env(scenario, group, **options)
    env = rl.parallel_env(SPREAD, "agent", reward=lambda state: eastward(state).sum(axis=1), set=DEATHS)
    with pytest.raises(dunlin.ContextError, match="call `reset`"):
        env.step({})
    env.reset()
    for action, complaint in [((1, 2, 3), "shape"), ((math.nan, 0), "agent-0 is .* not finite")]:
        with pytest.raises(ValueError, match=complaint):
            env.step(dict.fromkeys(env.agents, action))
    with pytest.raises(ValueError, match="agent-1 has no action"):
        env.step({"agent-0": (0, 0)})
    with pytest.raises(ValueError, match="the reward of agent-. at tick . is nan; the dead are at NaN"):
        for _ in range(3):
            env.step(dict.fromkeys(env.agents, (0, 0)))
