"""A run that is stepped by hand."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Unpack

from dunlin import _native
from dunlin._command import Changes, PathLike, Scenario, request, warn
from dunlin.errors import ScenarioError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class World:
    """A scenario at time 0, or at a `checkpoint` of its own. It records nothing.

    Each array is a copy, with a row for each living agent in the order of their ids.
    """

    def __init__(
        self, scenario: Scenario, *, checkpoint: PathLike | None = None, **changes: Unpack[Changes]
    ) -> None:
        self._world = _native.World(request("run", scenario, changes), checkpoint)
        warn(self._world.warnings())

    def step(self, ticks: int = 1) -> bool:
        """Runs this many ticks, or without ticks instants, and stops where the scenario would.

        Returns whether the run goes on.
        """
        return self._world.step(ticks)

    @property
    def tick(self) -> int:
        return self._world.clock()[0]

    @property
    def time(self) -> float:
        """In seconds."""
        return self._world.clock()[1]

    @property
    def ids(self) -> NDArray[np.int64]:
        return self._world.ids()

    @property
    def names(self) -> list[str]:
        return self._world.names()

    @property
    def groups(self) -> NDArray[np.str_]:
        """Each agent's, so that `world.positions[world.groups == "wolf"]` selects one."""
        import numpy as np

        return np.array(self._world.groups(), dtype=str)

    @property
    def positions(self) -> NDArray[np.float64]:
        """With two columns in a flat space, and otherwise three."""
        return self._world.positions()

    @property
    def velocities(self) -> NDArray[np.float64]:
        return self._world.velocities()

    def attribute(self, name: str) -> NDArray[Any]:
        """Numbers and flags are floats, with NaN where one is unset. Texts are objects, with None."""
        import numpy as np

        holds_text = dict(self._world.attributes())
        if name not in holds_text:
            known = ", ".join(f"`{other}`" for other in holds_text) or "none"
            raise ScenarioError(f"there is no attribute `{name}`; this world has {known}")
        return np.array(self._world.attribute(name), dtype=object if holds_text[name] else float)

    @property
    def metrics(self) -> dict[str, float | None]:
        return dict(self._world.metrics())

    @property
    def summary(self) -> dict[str, Any]:
        """As it stands, with its `digest`. A run that has not ended counts as interrupted."""
        summary: dict[str, Any] = json.loads(self._world.summary())
        return summary

    def save(self, checkpoint: PathLike) -> None:
        self._world.save(checkpoint)

    def kill(self, name: str) -> None:
        self._world.apply_fault("kill", name)

    def disconnect(self, name: str) -> None:
        """Cuts an agent off until it is reconnected."""
        self._world.apply_fault("disconnect", name)

    def reconnect(self, name: str) -> None:
        self._world.apply_fault("reconnect", name)
