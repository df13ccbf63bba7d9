"""The numbers and lengths of postcard's format, in which Rust's states and messages are too."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from dunlin.errors import EncodingError

# A damaged count must not keep a reader busy with items that take no bytes.
_MOST_EMPTY_ITEMS = 1 << 20


class Misfit(Exception):
    """A value that its declaration does not allow. Each container adds its own step to the path."""

    def __init__(self, value: object, expected: str) -> None:
        self.value = value
        self.expected = expected
        self.path = ""

    def under(self, step: str) -> "Misfit":
        self.path = step + self.path
        return self


class Reader:
    __slots__ = ("data", "position")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    @property
    def left(self) -> int:
        return len(self.data) - self.position

    def take(self, count: int) -> bytes:
        start = self.position
        self.position += count
        if self.position > len(self.data):
            raise EncodingError(f"its {len(self.data)} bytes end too soon")
        return self.data[start : self.position]

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(self.take(layout.size))

    def varint(self) -> int:
        number = shift = 0
        while True:
            byte = self.take(1)[0]
            number |= (byte & 127) << shift
            if byte < 128:
                return number
            shift += 7

    def below(self, limit: int) -> int:
        number = self.varint()
        if number >= limit:
            raise EncodingError(f"it has the number {number} where one below {limit} belongs")
        return number

    def count(self) -> int:
        return self.below(self.left + _MOST_EMPTY_ITEMS)


def write_varint(number: int, out: bytearray) -> None:
    while number >= 128:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)


class Codec(NamedTuple):
    """`write` raises `Misfit`, and `read` raises `EncodingError`."""

    write: Callable[[Any, bytearray], None]
    read: Callable[[Reader], Any]
