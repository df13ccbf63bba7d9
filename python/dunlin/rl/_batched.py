"""Many worlds, stepped in one call."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dunlin._command import Scenario
from dunlin._shapes import shaped
from dunlin.rl._task import TERMINATED, TRUNCATED, Options, Task


@dataclass(frozen=True)
class Step:
    """The first axis of each array is the world, and the second, if it has one, the learner."""

    observations: NDArray[np.float32]
    """Of a world that has ended, the first of its next episode."""
    active: NDArray[np.bool]
    """Which learners those are of. The others' actions do nothing."""
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool]
    """Whether the objective has ended a world, or no learner is left in it."""
    truncated: NDArray[np.bool]
    """Whether a world has met the limit of `stop`."""
    final_observations: NDArray[np.float32]
    """As they were before any world was started afresh."""


class BatchedEnv:
    """A world that ends starts afresh within the same step. Results do not depend on the threads."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._seeds: list[int] = []
        self.worlds = task.shape[0]
        self.agents = list(task.names)
        self.observation_names = task.observation_names
        self.observation_space = task.observation_space()
        """That of one learner, like the next."""
        self.action_space = task.action_space()

    def reset(self, seed: ArrayLike | None = None) -> NDArray[np.float32]:
        """Takes a seed for each world, or one from which they count up. Each later episode's is `worlds` higher.

        Without any it counts from the one after the highest so far, and at first from the scenario's.
        """
        if seed is None:
            seed = max(self._seeds, default=self._task.first_seed - 1) + 1
        if isinstance(seed, int | np.integer):
            self._seeds = list(range(seed, int(seed) + self.worlds))
        else:
            self._seeds = shaped(seed, (self.worlds,), np.int64, "the seeds").tolist()
        self._task.reset(dict(enumerate(self._seeds)))
        return self._task.observations()

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action for each world and learner."""
        rewards, endings = self._task.step(actions)
        final_observations = observations = self._task.observations()
        if ended := np.flatnonzero(endings).tolist():
            for world in ended:
                self._seeds[world] += self.worlds
            self._task.reset({world: self._seeds[world] for world in ended})
            observations = self._task.observations()
        active = self._task.state.active.copy()
        return Step(
            observations, active, rewards, endings == TERMINATED, endings == TRUNCATED, final_observations
        )


def batched_env(
    scenario: Scenario, group: str, worlds: int, *, threads: int = 1, **options: Unpack[Options]
) -> BatchedEnv:
    """This many worlds, which step without the interpreter's lock. With a plugin in Python, one thread steps all."""
    return BatchedEnv(Task(scenario, group, worlds, threads, options))
