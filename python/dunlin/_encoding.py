"""Turns states and messages into bytes and back, as their annotations say. No bytes name any code."""

import dataclasses
import typing
from collections import deque
from enum import Enum
from typing import Annotated, Any, Literal, TypeVar

from dunlin import _codecs as codecs
from dunlin._hints import fields_of, parts, spelled
from dunlin._native import Vec3
from dunlin._wire import Codec, Misfit, Reader
from dunlin.errors import DefinitionError, EncodingError, _shown

T = TypeVar("T")

Unsigned = Annotated[int, "unsigned"]
"""An int from 0 up, with the bytes of Rust's `u16` to `u64` and of its ids. `int` has those of an `i64`."""

_SIMPLE: dict[Any, Codec] = {
    type(None): codecs.NONE,
    bool: codecs.BOOL,
    int: codecs.INT,
    float: codecs.FLOAT,
    str: codecs.STR,
    bytes: codecs.BYTES,
    Vec3: codecs.VECTOR,
    Any: codecs.PLAIN,
    object: codecs.PLAIN,
}


class Encoding:
    """That of one type. `title` begins the path in an error."""

    def __init__(self, hint: Any, title: str) -> None:
        self._title = title
        self._records: dict[type, Codec] = {}
        self._codec = self._codec_of(hint, title)

    def encode(self, value: object) -> bytes:
        out = bytearray()
        try:
            self._codec.write(value, out)
        except Misfit as misfit:
            place = f"`{self._title}{misfit.path}`"
            if not misfit.expected:
                raise EncodingError(f"{place} cannot be saved, since its class has no such field") from None
            held = f"{_shown(misfit.value)} (a {type(misfit.value).__name__})"
            raise EncodingError(f"{place} holds {held}, where {misfit.expected} belongs") from None
        except RecursionError:
            raise EncodingError(f"`{self._title}` holds itself, or is nested too deeply") from None
        return bytes(out)

    def decode(self, data: bytes, may_be_padded: bool = False) -> Any:
        reader = Reader(data)
        try:
            value = self._codec.read(reader)
            if reader.left and not may_be_padded:
                raise EncodingError(f"{reader.left} of its {len(data)} bytes are left over")
        except (TypeError, ValueError, RecursionError) as error:
            raise EncodingError(f"this is no `{self._title}` as it is declared now: {error}") from None
        return value

    def _codec_of(self, hint: Any, place: str) -> Codec:
        form, inner = parts(hint)

        def of(index: int) -> Codec:
            return self._codec_of(inner[index], place) if inner else codecs.PLAIN

        if hint == Unsigned:
            return codecs.UNSIGNED
        if form is Annotated:
            return of(0)
        if form in _SIMPLE:
            return _SIMPLE[form]
        if form is Literal:
            return codecs.choice(inner, f"one of {', '.join(map(repr, inner))}")
        if form is typing.Union:
            # None comes first, as in Rust's `Option`.
            options = sorted(inner, key=lambda option: option is not type(None))
            typed = [(parts(option)[0], self._codec_of(option, place)) for option in options]
            return codecs.union(typed, f"a {spelled(hint)}")
        if form is tuple and inner and inner[-1] is not ...:
            return codecs.fixed_tuple([of(index) for index in range(len(inner))])
        if form in (list, tuple):
            return codecs.sequence(form, of(0))
        if form in (set, frozenset):
            return codecs.unordered(form, of(0))
        if form is deque:
            return codecs.queue(of(0))
        if form is dict:
            return codecs.mapping(of(0), of(1))
        if isinstance(form, type):
            if (form.__module__, form.__name__) == ("numpy", "ndarray"):
                return codecs.ARRAY
            if issubclass(form, Enum):
                return codecs.choice(list(form), f"a member of {form.__name__}")
            if dataclasses.is_dataclass(form) or (issubclass(form, tuple) and "_fields" in vars(form)):
                return self._record(form, place)
        raise DefinitionError(
            f"`{place}` cannot be saved, since it is declared with {spelled(hint)}; use numbers, text, Vec3, "
            "arrays, enums, dataclasses, and lists, tuples, dicts, sets or deques of those"
        )

    def _record(self, cls: type, place: str) -> Codec:
        if cls not in self._records:
            fields: dict[str, Codec] = {}
            self._records[cls] = codecs.record(cls, fields)
            for name, hint in fields_of(cls).items():
                fields[name] = self._codec_of(hint, f"{place}.{name}")
        return self._records[cls]


@dataclasses.dataclass(frozen=True)
class SavedState:
    """A state in a checkpoint, as a lower `STATE_VERSION` of its class saved it."""

    version: int
    data: bytes

    def decode(self, cls: type[T]) -> T:
        """Reads it as a dataclass with the fields that the state had then, in their order."""
        state: T = Encoding(cls, cls.__name__).decode(self.data)
        return state
