"""One world, with PettingZoo's parallel API."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from dunlin._command import Scenario
from dunlin.errors import ContextError
from dunlin.rl._task import TERMINATED, TRUNCATED, Options, Task

Observation = NDArray[np.float32]
Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, Any]):
    """A step is a tick. An agent is terminated when it dies, its battery is empty or the objective is met."""

    def __init__(self, task: Task) -> None:
        self.metadata = {"name": "dunlin_v0", "render_modes": []}
        self.render_mode = None
        self._task = task
        self._next_seed = task.first_seed
        self._names = dict.fromkeys(task.names).keys()
        self.possible_agents = list(task.names)
        self.agents = []
        self.observation_names = task.observation_names
        """What each number of an observation is."""
        self.observation_spaces = {name: task.observation_space() for name in task.names}
        self.action_spaces = {name: task.action_space() for name in task.names}
        self.state_space = spaces.Box(-np.inf, np.inf, (len(task.names) * task.width,), np.float32)
        self._rest = 0 if task.action == "direction" else np.zeros(task.action_space().shape or ())

    def __reduce__(self) -> tuple[type, tuple[Task]]:
        return ParallelEnv, (self._task,)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Without a seed it takes the one after the last, and at first the scenario's."""
        seed = self._next_seed if seed is None else seed
        self._task.reset({0: seed})
        self._next_seed = seed + 1
        rows = zip(self._names, self._task.observations()[0], self._active(), strict=True)
        observations = {name: observation for name, observation, is_active in rows if is_active}
        self.agents = list(observations)
        return observations, {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise ContextError("no agent is left to act; call `reset`")
        rewards, endings = self._task.step(self._stacked(actions))
        ending = endings.item()
        rows = zip(
            self._names, self._task.observations()[0], rewards[0].tolist(), self._active(), strict=True
        )
        observations = {}
        own_rewards = {}
        terminated = {}
        truncated = {}
        acting = set(self.agents)
        for name, observation, reward, is_active in rows:
            if name in acting:
                observations[name] = observation
                own_rewards[name] = reward
                terminated[name] = ending == TERMINATED or not is_active
                truncated[name] = ending == TRUNCATED and is_active
        self.agents = [] if ending else [name for name in self.agents if not terminated[name]]
        return observations, own_rewards, terminated, truncated, {name: {} for name in observations}

    def state(self) -> Observation:
        """The observations of all possible agents, end to end."""
        return self._task.observations().flatten()

    def _active(self) -> list[bool]:
        active: list[bool] = self._task.state.active[0].tolist()
        return active

    def _stacked(self, actions: Mapping[str, Any]) -> NDArray[Any]:
        if actions.keys() != self._names:
            for stranger in actions.keys() - self._names:
                raise ValueError(f"there is no learner named {stranger!r}")
            for idle in (name for name in self.agents if name not in actions):
                raise ValueError(f"{idle} has no action")
        try:
            return np.array([actions.get(name, self._rest) for name in self._names])[None]
        except ValueError:
            raise ValueError(f"each action must have the shape {np.shape(self._rest)}") from None


def parallel_env(scenario: Scenario, group: str, **options: Unpack[Options]) -> ParallelEnv:
    """A PettingZoo environment in which this group's agents are the learners."""
    return ParallelEnv(Task(scenario, group, worlds=1, threads=1, options=options))
