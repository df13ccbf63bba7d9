"""Draws a recorded run with matplotlib."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import animation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from dunlin import _native
from dunlin.errors import ScenarioError

if TYPE_CHECKING:
    from dunlin._results import Run

_WALL = "#555b66"
_ZONE = "#5a9e4b"
_ITEM_COLOURS = ["#2ca02c", "#8c564b", "#bcbd22", "#e377c2"]
_GROUP_COLOURS = ["#1f77b4", "#ff7f0e", "#9467bd", "#17becf", "#d62728", "#7f7f7f"]
# A name with a dollar sign in it is no formula.
_AS_TEXT: Any = {"text.parse_math": False}


def _outline(rings: list[list[list[float]]]) -> Outline:
    """The first ring is the rim, and any other a hole, which must run the other way round."""
    closed = []
    for index, ring in enumerate(rings):
        corners = np.array(ring)[:, :2]
        x, y = (corners - corners[0]).T
        is_anticlockwise = np.dot(x, np.roll(y, -1)) > np.dot(y, np.roll(x, -1))
        corners = corners if is_anticlockwise == (index == 0) else corners[::-1]
        closed.append(Outline(np.vstack([corners, corners[:1]]), closed=True))
    return Outline.make_compound_path(*closed)


def _at(table: pd.DataFrame, time: float) -> pd.DataFrame:
    """Tables are in the order of time."""
    times = table["time_s"].to_numpy()
    return table.iloc[np.searchsorted(times, time, "left") : np.searchsorted(times, time, "right")]


class Drawing:
    def __init__(self, run: Run, field: str | None, colour: str | None) -> None:
        described = json.loads(_native.describe_space(run.folder))
        self._run = run
        self._space = described["space"]
        self._scenario = described["scenario"]
        self._tables = run.tables
        self._states = run.metrics[["tick", "time_s"]]
        if self._states.empty:
            raise ScenarioError(f"{run.folder} holds no whole state to show")
        recorded = self._scenario["record"].get("fields") or []
        if field is not None and field not in recorded:
            raise ScenarioError(f"the field `{field}` was not recorded; name it in `record.fields`")
        self._field = field or next(iter(recorded), None)
        self._cell_side = json.loads(_native.describe_folder(run.folder))["field_cell_side"]
        if colour is not None and colour not in run.agents.select_dtypes(["number", "bool", "boolean"]):
            raise ScenarioError(f"`agents` has no column of numbers or flags named `{colour}`")
        self._colour = colour

    def plot(self, tick: int | None, time: float | None, ax: Axes | None) -> Axes:
        state = self._state(tick, time)
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(layout="constrained").add_subplot()
        with mpl.rc_context(_AS_TEXT):
            self._draw_ground(ax)
            self._draw_state(ax, state)
        return ax

    def animate(self, file: Path, fps: int, frames: int) -> None:
        if fps < 1 or frames < 1:
            raise ScenarioError("`fps` and `frames` must be at least 1")
        is_gif = file.suffix.lower() == ".gif"
        if not is_gif and not animation.FFMpegWriter.isAvailable():
            raise ScenarioError(
                f"{file.name} needs the program ffmpeg, which is not installed; a .gif does not"
            )
        writer = animation.PillowWriter(fps) if is_gif else animation.FFMpegWriter(fps)
        states = np.unique(np.linspace(len(self._states) - 1, 0, frames).round().astype(int))
        figure = Figure(layout="constrained")
        ax = figure.add_subplot()
        with mpl.rc_context(_AS_TEXT), writer.saving(figure, file, dpi=100):
            self._draw_ground(ax)
            for state in states:
                drawn = self._draw_state(ax, int(state))
                writer.grab_frame()
                # The first frame has settled the layout.
                figure.set_layout_engine("none")
                for artist in drawn:
                    artist.remove()

    def _state(self, tick: int | None, time: float | None) -> int:
        if tick is not None and time is not None:
            raise ScenarioError("give a tick or a time, and not both")
        if tick is not None:
            ticks = self._states["tick"].to_numpy()
            if tick not in ticks:
                nearest = ticks[np.abs(ticks - tick).argmin()]
                raise ScenarioError(f"tick {tick} was not recorded; the nearest that was is {nearest}")
            return int(np.flatnonzero(ticks == tick)[0])
        reached = np.searchsorted(self._states["time_s"], np.inf if time is None else time, "right")
        if reached == 0:
            raise ScenarioError(f"no state up to {time} s was recorded")
        return int(reached) - 1

    def _places(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        """On a graph, `x` is a node's number."""
        if graph := self._space["graph"]:
            return np.array(graph["places"])[rows["x"].to_numpy(int), :2]
        return rows[["x", "y"]].to_numpy(float)

    def _scatter(self, ax: Axes, rows: pd.DataFrame, **style: Any) -> Artist:
        places = self._places(rows)
        return ax.scatter(places[:, 0], places[:, 1], **style)

    def _scale(self, values: pd.Series, colours: str) -> ScalarMappable:
        """The same for every state."""
        numbers = values.to_numpy(float, na_value=np.nan)
        numbers = numbers[np.isfinite(numbers)]
        low, high = (numbers.min(), numbers.max()) if len(numbers) else (0, 1)
        return ScalarMappable(Normalize(low, high if high > low else low + 1), colours)

    def _draw_ground(self, ax: Axes) -> None:
        space = self._space
        for zone in space["zones"]:
            outline = _outline(zone["rings"])
            ax.add_patch(PathPatch(outline, color=_ZONE, alpha=0.25, zorder=1.5))
            box = outline.get_extents()
            ax.annotate(zone["name"], (box.x0, box.y1), (0, 2), textcoords="offset points", fontsize="small")
        for obstacle in space["obstacles"]:
            ax.add_patch(PathPatch(_outline(obstacle["rings"]), color=_WALL, linewidth=0, zorder=2))
        if space["map"]:
            self._draw_map(ax, space["map"])
        if graph := space["graph"]:
            places = np.array(graph["places"])[:, :2]
            edges = [
                places[[node, other]] for node, others in enumerate(graph["targets"]) for other in others
            ]
            ax.add_collection(LineCollection(edges, colors="#c4c8cf", linewidths=0.6, zorder=1))
            ax.scatter(places[:, 0], places[:, 1], s=4, color="#c4c8cf", zorder=1)
            ax.set(xticks=[], yticks=[])
        else:
            low = space["min"]
            high = space["max"]
            ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x", ylabel="y")
        ax.set_aspect("equal")
        ax.set_autoscale_on(bool(graph))
        self._draw_keys(ax)

    def _draw_map(self, ax: Axes, raster: dict[str, Any]) -> None:
        columns, rows = raster["size"]
        bits = np.unpackbits(np.frombuffer(base64.b64decode(raster["walls"]), np.uint8), bitorder="little")
        walls = np.ma.masked_equal(bits[: rows * columns].reshape(rows, columns), 0)
        placing = Affine2D.from_values(*raster["along"][:2], *raster["up"][:2], *raster["origin"][:2])
        ax.imshow(
            walls,
            cmap=ListedColormap([_WALL]),
            origin="lower",
            extent=(0, columns, 0, rows),
            transform=placing + ax.transData,
            zorder=2,
        )

    def _draw_keys(self, ax: Axes) -> None:
        def key(label: str, marker: str, colour: str) -> Line2D:
            return Line2D([], [], label=label, marker=marker, color=colour, linestyle="")

        groups = sorted(self._scenario["agents"])
        kinds = sorted(self._scenario.get("items") or ())
        self._group_colours = dict(zip(groups, _GROUP_COLOURS * len(groups), strict=False))
        self._item_colours = dict(zip(kinds, _ITEM_COLOURS * len(kinds), strict=False))
        keys = [] if self._colour else [key(name, "o", own) for name, own in self._group_colours.items()]
        keys += [key(name, "s", own) for name, own in self._item_colours.items()]
        if self._run.objective["x"].notna().any():
            keys.append(key("target", "*", "#d62728"))
        if not self._run.agents["connected"].all():
            keys.append(key("disconnected", "x", "black"))
        if keys:
            labels = [str(key.get_label()) for key in keys]
            # The padding, in lines of text, clears the labels of the axis.
            below: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.2}
            ax.legend(keys, labels, ncols=5, frameon=False, **below)
        if self._field:
            # A cell with no row is 0.
            self._field_scale = self._scale(
                pd.concat([self._run.fields[self._field], pd.Series([0.0])]), "YlOrBr"
            )
            ax.figure.colorbar(self._field_scale, ax=ax, label=self._field, shrink=0.7)
        if self._colour:
            self._agent_scale = self._scale(self._run.agents[self._colour], "viridis")
            ax.figure.colorbar(self._agent_scale, ax=ax, label=self._colour, shrink=0.7)

    def _draw_state(self, ax: Axes, state: int) -> list[Artist]:
        tick = int(self._states["tick"].iloc[state])
        time = float(self._states["time_s"].iloc[state])
        moment = f"{time:g} s" if tick == 0 and time > 0 else f"tick {tick}, {time:g} s"
        is_solid = self._space["min"][2] != self._space["max"][2]
        title = [self._scenario.get("name"), moment + (", from above" if is_solid else "")]
        ax.set_title(": ".join(filter(None, title)))

        agents = _at(self._run.agents, time)
        size = np.clip(4000 / max(len(agents), 1), 1, 30)
        if self._colour:
            values = agents[self._colour].to_numpy(float, na_value=np.nan)
            colours: Any = self._agent_scale.to_rgba(values)
            colours[np.isnan(values)] = (0.7, 0.7, 0.7, 1)
        else:
            colours = agents["group"].map(self._group_colours).tolist()
        cut_off = agents[~agents["connected"].to_numpy(bool)]
        target = _at(self._run.objective, time).dropna(subset="x")
        drawn: list[Artist] = [
            self._scatter(ax, agents, s=size, c=colours, linewidths=0, zorder=4),
            self._scatter(ax, cut_off, s=size, color="black", marker="x", linewidths=0.8, zorder=5),
            self._scatter(ax, target, s=120, color="#d62728", marker="*", zorder=3),
        ]
        if "items" in self._tables:
            items = _at(self._run.items, time)
            items = items[items["state"] != "done"]
            colours = items["kind"].map(self._item_colours).tolist()
            drawn.append(self._scatter(ax, items, s=12, c=colours, marker="s", zorder=3))
        if self._field:
            drawn.append(self._draw_field(ax, self._field, _at(self._run.fields, time)))
        return drawn

    def _draw_field(self, ax: Axes, field: str, cells: pd.DataFrame) -> Artist:
        colours: dict[str, Any] = {
            "cmap": self._field_scale.cmap,
            "norm": self._field_scale.norm,
            "zorder": 1,
        }
        if self._space["graph"]:
            return self._scatter(ax, cells, s=80, c=cells[field], **colours)
        low = np.array(self._space["min"][:2])
        counts = np.ceil((np.array(self._space["max"][:2]) - low) / self._cell_side).astype(int)
        columns, rows = ((self._places(cells) - low) // self._cell_side).astype(int).clip(0, counts - 1).T
        image = np.full(counts[::-1], np.nan)
        # Of a solid space's layers, the greatest value shows.
        np.fmax.at(image, (rows, columns), cells[field].to_numpy(float))
        high = low + counts * self._cell_side
        return ax.imshow(image, origin="lower", extent=(low[0], high[0], low[1], high[1]), **colours)
