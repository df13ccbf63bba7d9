"""What both forms of the environment share: the worlds, their spaces, actions and rewards."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from dunlin import _native
from dunlin._command import PathLike, Scenario, request, warn
from dunlin._shapes import is_finite, shaped
from dunlin.errors import ContextError, ScenarioError
from dunlin.rl._state import State

Function = Callable[[State], ArrayLike]

# How a world stands after a step, if it does not go on.
TERMINATED = 1
TRUNCATED = 2


@dataclass(frozen=True)
class gain:
    """A reward that is the rise of a score over the step, as in `gain(lambda state: state.metric("coverage"))`."""

    score: Function


class Options(TypedDict, total=False):
    reward: Function | gain
    """For each world, or each world and learner. By default it is 1 on the step that meets the objective."""
    observe: Function
    """A row for each world and learner, in place of what the sensors give."""
    action: Literal["velocity", "drive", "direction"]
    """Numbers from -1 to 1 for each axis, or for the speed and turn rate, or one of rest, +x, -x, +y and so on."""
    speed: float
    """What an action of 1 stands for. The default is the group's `max_speed`, or else 1."""
    turn_rate: float
    """The same in radians a second. The default is π."""
    neighbours: int
    """How many of the nearest are in an observation. The default is all that there are, up to 8."""
    items: int
    """The same for items."""
    attributes: Sequence[str]
    """Those of the learner's own that end an observation, such as what another role has heard by radio."""
    set: Mapping[str, Any]
    plugins: Sequence[PathLike | type]


def _check_within(name: str, count: int, least: int, most: int) -> None:
    if not least <= count <= most:
        raise ScenarioError(f"`{name}` must be from {least} to {most:,}, and is {count}")


class Task:
    def __init__(self, scenario: Scenario, group: str, worlds: int, threads: int, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__:
            raise TypeError(f"got an unexpected keyword argument {unknown.pop()!r}")
        self._arguments = (scenario, group, worlds, threads, options)
        self.action = options.get("action", "velocity")
        if self.action not in ("velocity", "drive", "direction"):
            raise ScenarioError(f"`action` is `velocity`, `drive` or `direction`, and not {self.action!r}")
        nearest = [options.get("neighbours"), options.get("items")]
        _check_within("worlds", worlds, 1, 100_000)
        _check_within("threads", threads, 1, 1024)
        _check_within("neighbours", options.get("neighbours") or 0, 0, 1000)
        _check_within("items", options.get("items") or 0, 0, 1000)
        asked = request("run", scenario, {"set": options.get("set"), "plugins": options.get("plugins", ())})
        attributes = list(options.get("attributes", ()))
        self._worlds = _native.Worlds(asked, group, self.action == "drive", nearest, attributes, threads)
        facts = json.loads(self._worlds.facts)
        self._facts = facts | {"group": group, "groups": dict(facts["groups"]), "items": dict(facts["items"])}
        warn(facts["warnings"])
        if "reward" not in options and not facts["has_objective"]:
            raise ScenarioError("the scenario has no objective, so the environment needs a `reward`")
        self._reward = options.get("reward", gain(State.objective_met))
        self._observe = options.get("observe")
        self.names: list[str] = facts["names"]
        self.observation_names: list[str] = [] if self._observe else facts["observation_names"]
        self.first_seed: int = facts["seed"]
        self.shape = (worlds, len(self.names))

        speed = options.get("speed", facts["max_speed"] or 1.0)
        turn_rate = options.get("turn_rate", math.pi)
        if not math.isfinite(speed + turn_rate):
            raise ScenarioError("`speed` and `turn_rate` must be finite")
        drives = self.action == "drive"
        self._axes = 2 if drives else facts["dimensions"]
        self._scale = _native.Vec3(speed, turn_rate if drives else speed, speed)
        self._directions = np.vstack([np.zeros(self._axes), np.kron(np.eye(self._axes), [[1], [-1]])])
        self._state: State | None = None
        self.width = len(facts["observation_names"])
        if self._observe:
            self.reset(dict.fromkeys(range(worlds), self.first_seed))
            self.width = np.shape(self._observe(self.state))[-1]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Libraries that train in several processes copy an environment. A copy needs a `reset`."""
        return Task, self._arguments

    @property
    def state(self) -> State:
        if self._state is None:
            raise ContextError("the environment needs a `reset` first")
        return self._state

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-np.inf, np.inf, (self.width,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        if self.action == "direction":
            return spaces.Discrete(len(self._directions))
        return spaces.Box(-1, 1, (self._axes,), np.float32)

    def observations(self) -> NDArray[np.float32]:
        if self._observe is None:
            return self.state.sensed
        rows = shaped(self._observe(self.state), (*self.shape, self.width), np.float32, "the observations")
        return np.where(self.state.active[..., None], rows, np.float32(0))

    def reset(self, seeds: Mapping[int, int]) -> None:
        """Starts these worlds afresh, which ascend."""
        if not all(0 <= seed < 2**64 for seed in seeds.values()):
            raise ScenarioError("a seed is from 0 to 2^64 - 1")
        sensed, active, _ = self._worlds.reset(list(seeds.items()))
        if len(seeds) < self.shape[0]:
            all_sensed = self.state.sensed.copy()
            all_active = self.state.active.copy()
            all_sensed[list(seeds)] = sensed
            all_active[list(seeds)] = active
            sensed, active = all_sensed, all_active
        self._move_on(sensed, active, None)
        if isinstance(self._reward, gain):
            self._score = self._evaluate(self._reward.score)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
        """Returns the rewards, and how each world stands."""
        was_active = self.state.active
        actions, commands = self._commands(actions)
        sensed, active, endings = self._worlds.step(commands, self._scale)
        self._move_on(sensed, active, actions)
        if isinstance(self._reward, gain):
            score = self._evaluate(self._reward.score)
            rewards = score - self._score
            self._score = score
        else:
            rewards = self._evaluate(self._reward)
        if not is_finite(rewards):
            for world, agent in np.argwhere(self.state.active & ~np.isfinite(rewards))[:1]:
                raise ValueError(
                    f"the reward of {self.names[agent]} at tick {self.state.ticks()[world]} is "
                    f"{rewards[world, agent]}; the dead are at NaN, which np.nanmin and np.nansum pass over"
                )
            rewards = np.nan_to_num(rewards, posinf=0, neginf=0)
        return np.where(was_active, rewards, 0.0), endings

    def _move_on(self, sensed: NDArray[np.float32], active: NDArray[np.bool], actions: Any) -> None:
        if self._state is not None:
            self._state._expire()
        self._state = State(self._worlds, self._facts, sensed, active, actions)

    def _commands(self, given: ArrayLike) -> tuple[NDArray[Any], NDArray[np.float64]]:
        """The actions, and the same as numbers from -1 to 1."""
        if self.action != "direction":
            actions = shaped(given, (*self.shape, self._axes), np.float64, "the actions")
            return actions, actions
        actions = shaped(given, self.shape, np.int64, "the actions")
        if not 0 <= actions.min() <= actions.max() < len(self._directions):
            raise ValueError(f"an action must be from 0 to {len(self._directions) - 1}")
        return actions, self._directions[actions]

    def _evaluate(self, function: Function) -> NDArray[np.float64]:
        values = np.asarray(function(self.state))
        if values.shape == self.shape[:1]:
            values = values[:, None].repeat(self.shape[1], axis=1)
        return shaped(values, self.shape, np.float64, "the rewards, unless there is one for each world,")
