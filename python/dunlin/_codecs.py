"""How each kind of value is written and read. Equal values get equal bytes."""

import math
import numbers
import struct
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from dunlin._native import Vec3
from dunlin._wire import Codec, Misfit, Reader, write_varint
from dunlin.errors import EncodingError, _shown

_DOUBLE = struct.Struct("<d")
_VECTOR = struct.Struct("<3d")


def is_numpy(value: object, name: str) -> bool:
    """Whether it is of one of NumPy's classes, without importing that."""
    return "numpy" in sys.modules and isinstance(value, getattr(sys.modules["numpy"], name))


def _write_none(value: object, out: bytearray) -> None:
    if value is not None:
        raise Misfit(value, "None")


def _write_bool(value: object, out: bytearray) -> None:
    if not isinstance(value, bool) and not is_numpy(value, "bool"):
        raise Misfit(value, "a bool")
    out.append(bool(value))


def _write_int(value: object, out: bytearray) -> None:
    if not isinstance(value, int | numbers.Integral):
        raise Misfit(value, "an int")
    number = int(value)
    write_varint(2 * number if number >= 0 else -2 * number - 1, out)


def _read_int(reader: Reader) -> int:
    number = reader.varint()
    return -(number + 1) // 2 if number % 2 else number // 2


def _write_unsigned(value: object, out: bytearray) -> None:
    if not isinstance(value, int | numbers.Integral) or int(value) < 0:
        raise Misfit(value, "an int from 0 up")
    write_varint(int(value), out)


def _write_float(value: object, out: bytearray) -> None:
    if not isinstance(value, float | numbers.Real):
        raise Misfit(value, "a float")
    # The bits of a NaN differ from one processor to another.
    out += _DOUBLE.pack(math.nan if math.isnan(value) else value)


def _write_bytes(value: object, out: bytearray) -> None:
    if not isinstance(value, bytes):
        raise Misfit(value, "bytes")
    write_varint(len(value), out)
    out += value


def _read_bytes(reader: Reader) -> bytes:
    return reader.take(reader.varint())


def _write_str(value: object, out: bytearray) -> None:
    if not isinstance(value, str):
        raise Misfit(value, "a str")
    _write_bytes(value.encode(errors="surrogatepass"), out)


def _read_str(reader: Reader) -> str:
    try:
        return _read_bytes(reader).decode(errors="surrogatepass")
    except UnicodeDecodeError:
        raise EncodingError("it has no text where a str belongs") from None


def _write_vector(value: object, out: bytearray) -> None:
    if not isinstance(value, Vec3):
        raise Misfit(value, "a Vec3")
    out += _VECTOR.pack(value.x, value.y, value.z)


def _write_array(value: Any, out: bytearray) -> None:
    if not is_numpy(value, "ndarray") or value.dtype.kind not in "biufc":
        raise Misfit(value, "a NumPy array of numbers")
    _write_str(value.dtype.str, out)
    _SHAPE.write(value.shape, out)
    out += value.tobytes()


def _read_array(reader: Reader) -> Any:
    import numpy as np

    name = _read_str(reader)
    if name[1:] not in {np.dtype(code).str[1:] for code in np.typecodes["All"] if code not in "OSUVMm"}:
        raise EncodingError(f"it has {_shown(name)} where the type of an array belongs")
    dtype = np.dtype(name)
    shape = _SHAPE.read(reader)
    return np.frombuffer(reader.take(math.prod(shape) * dtype.itemsize), dtype).reshape(shape).copy()


NONE: Codec = Codec(_write_none, lambda reader: None)
BOOL: Codec = Codec(_write_bool, lambda reader: reader.below(2) == 1)
INT: Codec = Codec(_write_int, _read_int)
UNSIGNED: Codec = Codec(_write_unsigned, Reader.varint)
FLOAT: Codec = Codec(_write_float, lambda reader: reader.unpack(_DOUBLE)[0])
BYTES: Codec = Codec(_write_bytes, _read_bytes)
STR: Codec = Codec(_write_str, _read_str)
VECTOR: Codec = Codec(_write_vector, lambda reader: Vec3(*reader.unpack(_VECTOR)))
ARRAY: Codec = Codec(_write_array, _read_array)


def _require(cls: type, value: object) -> None:
    """A subclass would come back from a checkpoint as its base."""
    if type(value) is not cls:
        raise Misfit(value, f"a {cls.__name__}")


def _write_each(codecs: Iterable[Codec], values: Iterable[Any], out: bytearray) -> None:
    for index, (codec, value) in enumerate(zip(codecs, values, strict=False)):
        try:
            codec.write(value, out)
        except Misfit as misfit:
            raise misfit.under(f"[{index}]") from None


def sequence(cls: type, item: Codec) -> Codec:
    def write(value: Any, out: bytearray) -> None:
        _require(cls, value)
        write_varint(len(value), out)
        _write_each([item] * len(value), value, out)

    return Codec(write, lambda reader: cls(item.read(reader) for _ in range(reader.count())))


_SHAPE = sequence(tuple, UNSIGNED)


def queue(item: Codec) -> Codec:
    items = sequence(deque, item)
    limit = union([(type(None), NONE), (int, UNSIGNED)], "a length")

    def write(value: Any, out: bytearray) -> None:
        items.write(value, out)
        limit.write(value.maxlen, out)

    return Codec(write, lambda reader: deque(items.read(reader), limit.read(reader)))


def unordered(cls: type, item: Codec) -> Codec:
    """The members come in the order of their bytes, since a set has none of its own."""

    def encoded(member: object) -> bytearray:
        out = bytearray()
        item.write(member, out)
        return out

    def write(value: Any, out: bytearray) -> None:
        _require(cls, value)
        write_varint(len(value), out)
        out += b"".join(sorted(map(encoded, value)))

    return Codec(write, sequence(cls, item).read)


def fixed_tuple(items: Sequence[Codec]) -> Codec:
    def write(value: Any, out: bytearray) -> None:
        if type(value) is not tuple or len(value) != len(items):
            raise Misfit(value, f"a tuple of {len(items)}")
        _write_each(items, value, out)

    return Codec(write, lambda reader: tuple(item.read(reader) for item in items))


def mapping(keys: Codec, values: Codec) -> Codec:
    """The entries keep their order, which a loop over them would show."""

    def write(value: Any, out: bytearray) -> None:
        _require(dict, value)
        write_varint(len(value), out)
        for key, entry in value.items():
            try:
                keys.write(key, out)
                values.write(entry, out)
            except Misfit as misfit:
                raise misfit.under(f"[{_shown(key)}]") from None

    return Codec(
        write, lambda reader: {keys.read(reader): values.read(reader) for _ in range(reader.count())}
    )


def choice(choices: Sequence[object], expected: str) -> Codec:
    def write(value: object, out: bytearray) -> None:
        for index, known in enumerate(choices):
            if type(known) is type(value) and known == value:
                return write_varint(index, out)
        raise Misfit(value, expected)

    return Codec(write, lambda reader: choices[reader.below(len(choices))])


def union(options: Sequence[tuple[object, Codec]], expected: str) -> Codec:
    """Each option comes with its class. A value goes to one of its own class, or else to any that takes it."""

    def write(value: object, out: bytearray) -> None:
        start = len(out)
        own = [index for index, (cls, _) in enumerate(options) if cls is type(value)]
        misfit = Misfit(value, expected)
        for index in own or range(len(options)):
            write_varint(index, out)
            try:
                return options[index][1].write(value, out)
            except Misfit as inner:
                del out[start:]
                if own:
                    misfit = inner
        raise misfit

    return Codec(write, lambda reader: options[reader.below(len(options))][1].read(reader))


def record(cls: type, fields: dict[str, Codec]) -> Codec:
    """A dataclass or a named tuple. `fields` may be filled later, for one that holds itself."""

    def write(value: Any, out: bytearray) -> None:
        _require(cls, value)
        for name in getattr(value, "__dict__", ()):
            if name not in fields:
                raise Misfit(getattr(value, name), "").under(f".{name}")
        for name, codec in fields.items():
            try:
                codec.write(getattr(value, name), out)
            except Misfit as misfit:
                raise misfit.under(f".{name}") from None

    def read(reader: Reader) -> object:
        if issubclass(cls, tuple):
            return tuple.__new__(cls, [codec.read(reader) for codec in fields.values()])
        # `__init__` and `__post_init__` have run once already, when the value was made.
        value: object = object.__new__(cls)
        for name, codec in fields.items():
            object.__setattr__(value, name, codec.read(reader))
        return value

    return Codec(write, read)


def _write_plain(value: Any, out: bytearray) -> None:
    if is_numpy(value, "generic"):
        value = value.item()
    tag = len(_PLAIN_CLASSES) if is_numpy(value, "ndarray") else _PLAIN_TAGS.get(type(value))
    if tag is None:
        raise Misfit(value, "plain data, such as numbers, text, vectors, lists and dicts,")
    out.append(tag)
    _PLAIN_CODECS[tag].write(value, out)


PLAIN: Codec = Codec(
    _write_plain, lambda reader: _PLAIN_CODECS[reader.below(len(_PLAIN_CODECS))].read(reader)
)
"""For a value with no declared type: a tag, and then the value."""

# The order is that of the tags, which are stored in checkpoints.
_PLAIN_CLASSES: dict[type, Codec] = {
    type(None): NONE,
    bool: BOOL,
    int: INT,
    float: FLOAT,
    str: STR,
    bytes: BYTES,
    Vec3: VECTOR,
    list: sequence(list, PLAIN),
    tuple: sequence(tuple, PLAIN),
    dict: mapping(PLAIN, PLAIN),
    set: unordered(set, PLAIN),
    frozenset: unordered(frozenset, PLAIN),
}
_PLAIN_TAGS = {cls: tag for tag, cls in enumerate(_PLAIN_CLASSES)}
_PLAIN_CODECS: list[Codec] = [*_PLAIN_CLASSES.values(), ARRAY]
