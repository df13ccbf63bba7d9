"""What rewards and observations are made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dunlin import _native
from dunlin.errors import ContextError, ScenarioError

Floats = NDArray[np.float64]


def _check_known(name: str, known: Any, what: str) -> None:
    if name not in known:
        names = ", ".join(f"`{other}`" for other in known) or "none"
        raise ScenarioError(f"there is no {what} `{name}`; the scenario has {names}")


class State:
    """The worlds as they truly are after a step. The first axis of each array is the world, even of one.

    Agents and items are those that a world began with, in their order. What is dead or unset is NaN.
    """

    def __init__(
        self,
        worlds: _native.Worlds,
        facts: dict[str, Any],
        sensed: NDArray[np.float32],
        active: NDArray[np.bool],
        actions: NDArray[Any] | None,
    ) -> None:
        self._worlds: _native.Worlds | None = worlds
        self._facts = facts
        self.sensed = sensed
        """The default observations, by learner."""
        self.active = active
        """Whether each learner is alive, with charge in its battery."""
        self.actions = actions
        """Those that have led here, as they were given, or None after a reset."""

    def _expire(self) -> None:
        self._worlds = None

    @property
    def _current(self) -> _native.Worlds:
        if self._worlds is None:
            raise ContextError("the worlds have moved on since this state; keep its arrays, and not itself")
        return self._worlds

    def _group(self, group: str | None) -> tuple[str, int]:
        group = group or self._facts["group"]
        _check_known(group, self._facts["groups"], "group")
        return group, self._facts["groups"][group]

    def _kind(self, kind: str) -> tuple[str, int]:
        _check_known(kind, self._facts["items"], "kind of item")
        return kind, self._facts["items"][kind]

    def positions(self, group: str | None = None) -> Floats:
        """Those of the learners, or of another group: by world, agent and axis."""
        return self._current.vectors(*self._group(group), True)

    def velocities(self, group: str | None = None) -> Floats:
        return self._current.vectors(*self._group(group), False)

    def distances(self, group: str | None = None) -> Floats:
        """By world, learner and agent of the group, as the space measures them."""
        return self._current.distances(*self._group(group), False)

    def attribute(self, name: str, group: str | None = None) -> Floats:
        """A number or a flag, by world and agent."""
        _check_known(name, self._facts["attributes"], "numeric attribute")
        return self._current.attribute(*self._group(group), name)[..., 0]

    def item_positions(self, kind: str) -> Floats:
        return self._current.item_positions(*self._kind(kind))

    def item_distances(self, kind: str) -> Floats:
        """By world, learner and item."""
        return self._current.distances(*self._kind(kind), True)

    def items_done(self, kind: str) -> NDArray[np.bool]:
        return self._current.items_done(*self._kind(kind))[..., 0].astype(bool)

    def metric(self, name: str) -> Floats:
        """By world. This works out all of a world's metrics, which can take longer than its step."""
        names = self._facts["metrics"]
        _check_known(name, names, "metric")
        return self._current.metrics(len(names))[:, names.index(name), 0]

    def ticks(self) -> NDArray[np.int64]:
        return self._current.progress()[:, 0, 0].astype(np.int64)

    def objective_met(self) -> NDArray[np.bool]:
        return self._current.progress()[:, 0, 1].astype(bool)
