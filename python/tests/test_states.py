"""How states, messages and parameters are written and read."""

import struct
from collections import defaultdict, deque
from dataclasses import dataclass, field, make_dataclass
from enum import Enum
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
import pytest
from harness import command, plugin, square
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import NDArray

import dunlin
from dunlin import Vec3
from dunlin._encoding import Encoding

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


class Mood(Enum):
    CALM = 1
    WILD = 2


class Bid(NamedTuple):
    task: int
    price: float


@dataclass(frozen=True, slots=True)
class Tree:
    label: str
    branches: "tuple[Tree, ...]" = ()


# The bytes are those of postcard's specification of its wire format.
@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (dunlin.Unsigned, 16384, b"\x80\x80\x01"),
        (int, -1, b"\x01"),
        (int, 64, b"\x80\x01"),
        (int, -32768, b"\xff\xff\x03"),
        (float, -32.005859375, b"\x00\x00\x00\x00\xc0\x00\x40\xc0"),
        (str, "hé", b"\x03h\xc3\xa9"),
        (bool | None, None, b"\x00"),
        (bool | None, True, b"\x01\x01"),
        (list[bool], [False, True], b"\x02\x00\x01"),
        (dict[str, Mood], {"a": Mood.WILD}, b"\x01\x01a\x01"),
        (Bid, Bid(1, 2.0), b"\x02" + struct.pack("<d", 2)),
        (Vec3, Vec3(1, 2, 3), struct.pack("<3d", 1, 2, 3)),
        (Tree, Tree("a", (Tree("b"),)), b"\x01a\x01\x01b\x00"),
        (set[str], {"b", "a"}, b"\x02\x01a\x01b"),
        (tuple[Literal["x", "y"], int | str], ("y", "z"), b"\x01\x01\x01z"),
    ],
)
def test_a_declared_type_has_the_bytes_that_rust_would_give_it(
    hint: Any, value: object, expected: bytes
) -> None:
    encoding = Encoding(hint, "value")
    assert encoding.encode(value) == expected
    assert encoding.decode(expected) == value


keys = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.floats(allow_nan=False)
plain = st.recursive(
    keys | st.frozensets(keys, max_size=1) | st.builds(Vec3, st.floats(allow_nan=False)),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
    max_leaves=10,
)


@seeded
@given(plain)
def test_plain_data_comes_back_with_its_types_and_order(value: object) -> None:
    encoding = Encoding(Any, "value")
    assert repr(encoding.decode(encoding.encode(value))) == repr(value)


@seeded
@given(st.binary(max_size=12), st.sampled_from([Any, Tree, NDArray[np.float64], dict[str, Bid], deque[int]]))
def test_any_bytes_are_read_or_refused(data: bytes, hint: Any) -> None:
    encoding = Encoding(hint, "value")
    try:
        value = encoding.decode(data)
    except dunlin.EncodingError as error:
        assert "this is no `value`" in str(error)
    else:
        assert len(encoding.encode(value)) <= len(data)


@dunlin.algorithm("remember")
@dataclass
class Remember:
    recent: deque[int] = field(default_factory=lambda: deque(maxlen=2))
    visits: NDArray[np.int32] = field(default_factory=lambda: np.zeros((2, 3), np.int32))
    notes: dict[str, Any] = field(default_factory=dict)

    def step(self, ctx: dunlin.Context) -> None:
        self.recent.append(ctx.rng.below(3))
        self.visits[0, self.recent[0]] += 1
        self.notes[str(ctx.rng.below(9))] = [ctx.position, np.float32(0.5)]
        ctx.move_by((self.visits[0].argmax() / 10, int(next(iter(self.notes))) / 10))


def test_a_run_that_is_resumed_has_the_tables_and_digest_of_one_that_never_stopped() -> None:
    whole = dunlin.run(square(Remember, ticks=9))
    dunlin.run(square(Remember, ticks=4, checkpoint={"every": 4}), out="out")
    resumed = dunlin.resume("out", plugins=[Remember], set={"stop.ticks": 9})
    assert isinstance(resumed, dunlin.Run)
    assert resumed.summary["digest"] == whole.summary["digest"]
    assert resumed.agents.equals(whole.agents)


def test_a_changed_state_is_refused_unless_it_is_migrated() -> None:
    @dataclass
    class First:
        steps: int = 0

        def step(self, ctx: dunlin.Context) -> None:
            self.steps += 1

    @dataclass
    class Second:
        steps: int = 0
        distance: float = 0.0

    @dataclass
    class Migrated(Second):
        STATE_VERSION: ClassVar = 2

        @classmethod
        def migrate(cls, params: None, saved: dunlin.SavedState) -> Self:
            return cls(distance=saved.decode(First).steps * saved.version)

        def step(self, ctx: dunlin.Context) -> None:
            ctx.jump_to((self.distance, 0))

    first, second, migrated = (square(dunlin.algorithm("count")(cls)) for cls in (First, Second, Migrated))
    world = dunlin.World(first)
    world.step(3)
    world.save("saved")
    with pytest.raises(
        dunlin.ScenarioError, match="no `Second` as it is declared now: its 1 bytes end too soon"
    ):
        dunlin.World(second, checkpoint="saved")
    world = dunlin.World(migrated, checkpoint="saved")
    world.step()
    assert world.positions[:, 0].tolist() == [3] * 4


def loop() -> list[object]:
    items: list[object] = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("hint", "value", "complaint"),
    [
        (float, None, r"`Keep.held` holds None \(a NoneType\), where a float belongs"),
        (int, 0.5, "`Keep.held` holds 0.5"),
        (dict[str, list[Bid]], {"a": [Bid(1, 2), Bid(2, "x")]}, r"`Keep.held\['a'\]\[1\].price` holds 'x'"),  # type: ignore[arg-type]
        (dict[str, int], defaultdict(int), r"\(a defaultdict\), where a dict belongs"),
        (Any, {"rule": len}, r"`Keep.held\['rule'\]` holds <built-in function len>"),
        (Any, loop(), "`Keep` holds itself"),
        (np.ndarray, np.array([None]), "where a NumPy array of numbers belongs"),
    ],
)
def test_a_value_that_cannot_be_saved_is_an_error_that_names_its_field(
    hint: Any, value: object, complaint: str
) -> None:
    def step(self: Any, ctx: dunlin.Context) -> None:
        self.held = value

    def new(cls: Any, ctx: dunlin.Context) -> object:
        return cls(value)

    keep = make_dataclass("Keep", [("held", hint)], namespace={"new": classmethod(new), "step": step})
    with pytest.raises(dunlin.RunError, match=complaint) as caught:
        dunlin.run(square(dunlin.algorithm("keep")(keep)))
    assert (caught.value.component, caught.value.agent, caught.value.tick) == ("keep", "bot-0", 0)


def test_what_is_no_field_is_found_out_when_the_state_is_saved() -> None:
    @dunlin.algorithm("stray")
    @dataclass
    class Stray:
        def step(self, ctx: dunlin.Context) -> None:
            self.count = 1

    with pytest.raises(dunlin.RunError, match=r"`stray` .* tick 5 .*`Stray.count` cannot be saved"):
        dunlin.run(square(Stray))


PARAMETERS = '''
from enum import Enum
from typing import Literal

class Side(Enum):
    LEFT = 1
    RIGHT = 2

@dataclass
class Limits:
    most: float = float("inf")

@dunlin.algorithm("tuned")
@dataclass
class Tuned:
    """Has parameters of every kind."""

    @dataclass
    class Params:
        label: str
        speed: float = dunlin.param(1.5, "Distance per second.", minimum=0, maximum=9)
        count: int | None = dunlin.param(None, minimum=1)
        pause: dunlin.Duration = 0.25
        home: dunlin.Vec3 = dunlin.Vec3(1, 2)
        stops: list[tuple[str, dunlin.Duration]] = field(default_factory=list)
        side: Side = Side.LEFT
        mode: Literal["on", "off"] = "on"
        limits: Limits = field(default_factory=Limits)

    @classmethod
    def check(cls, world):
        print(world.params)
'''


def test_parameters_are_checked_filled_in_and_listed_as_those_of_rust_are(
    capsys: pytest.CaptureFixture[str],
) -> None:
    file = plugin(PARAMETERS)
    given = {"type": "tuned", "label": "a", "count": 1e3, "stops": [["b", "30ms"]], "side": "right"}
    dunlin.World(square(given), plugins=[file])
    assert capsys.readouterr().out == (
        "Tuned.Params(label='a', speed=1.5, count=1000, pause=0.25, home=Vec3(1.0, 2.0, 0.0), "
        "stops=[('b', 0.03)], side=<Side.RIGHT: 2>, mode='on', limits=Limits(most=inf))\n"
    )
    for wrong, complaint in [
        ({"sped": 1}, "did you mean `speed`"),
        ({"speed": 10}, "algorithm.speed.*from 0 to 9"),
        ({"count": 0}, "algorithm.count"),
        ({"pause": "soon"}, "algorithm.pause.*duration"),
        ({"mode": "of"}, "algorithm.mode.*`off`"),
    ]:
        with pytest.raises(dunlin.ScenarioError, match=complaint):
            dunlin.World(square(given | wrong), plugins=[file])
    listed = command("list", "tuned", "--plugin", file).stdout
    assert "Has parameters of every kind." in listed and "Distance per second." in listed
