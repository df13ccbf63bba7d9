"""Times episodes of a task like `simple_spread` under random actions: CONTENDER, agents, worlds and episodes.

A step includes its observations and rewards, and each episode its reset.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

TICKS = 25

Episode = Callable[[], None]


def episode_of(env: Any, actions: list[Any]) -> Episode:
    """For PettingZoo's parallel API."""
    named = [dict(zip(env.possible_agents, row, strict=True)) for row in actions]

    def episode() -> None:
        env.reset()
        for step in named:
            env.step(step)
        assert not env.agents

    return episode


def drawn(low: float, *shape: int) -> list[Any]:
    return list(np.random.default_rng(0).uniform(low, 1, (TICKS, *shape)).astype(np.float32))


def mpe2(agents: int, worlds: int) -> Episode:
    from mpe2 import simple_spread_v4

    env = simple_spread_v4.parallel_env(N=agents, max_cycles=TICKS, continuous_actions=True)
    return episode_of(env, drawn(0, agents, 5))


def vmas(agents: int, worlds: int) -> Episode:
    import torch
    from vmas import make_env

    torch.set_num_threads(1)
    env = make_env("simple_spread", num_envs=worlds, n_agents=agents, max_steps=TICKS, seed=0)
    actions = [list(torch.from_numpy(step)) for step in drawn(-1, agents, worlds, 2)]

    def episode() -> None:
        env.reset()
        for step in actions:
            env.step(step)

    return episode


def dunlin_task(agents: int) -> dict[str, Any]:
    """As in the peers, an agent observes every other and every landmark."""
    sys.path.append(str(Path(__file__).parents[3] / "examples/python"))
    import spread

    counts = {"agents.agent.count": agents, "items.landmark.count": agents}
    observed = {"neighbours": agents - 1, "items": agents}
    return {"scenario": spread.SCENARIO, "group": "agent", "reward": spread.reward, "set": counts, **observed}


def parallel(agents: int, worlds: int) -> Episode:
    from dunlin import rl

    return episode_of(rl.parallel_env(**dunlin_task(agents)), drawn(-1, agents, 2))


def batched(agents: int, worlds: int) -> Episode:
    from dunlin import rl

    env = rl.batched_env(worlds=worlds, **dunlin_task(agents))
    env.reset()
    actions = drawn(-1, worlds, agents, 2)

    def episode() -> None:
        # The last step starts every world afresh.
        for step in actions:
            env.step(step)

    return episode


def main() -> None:
    contenders = {contender.__name__: contender for contender in (mpe2, vmas, parallel, batched)}
    agents, worlds, episodes = map(int, sys.argv[2:])
    episode = contenders[sys.argv[1]](agents, worlds)
    episode()
    began = time.perf_counter()
    for _ in range(episodes):
        episode()
    seconds = time.perf_counter() - began
    print(
        json.dumps(
            {"run_s": seconds, "ns_per_agent_step": 1e9 * seconds / (agents * worlds * episodes * TICKS)}
        )
    )


if __name__ == "__main__":
    main()
