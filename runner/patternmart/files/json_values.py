"""JSON that `jsonb` will take, with its numbers kept exact."""

import re
from decimal import Clamped, Context, Overflow, Rounded, Subnormal
from typing import Any

import msgspec

from patternmart.files.rows import BadValueError

MAX_DEPTH = 100

# Far inside the range of numeric, which would otherwise fail the whole COPY.
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,999})(?:\.[0-9]{1,1000})?(?:[eE][+-]?[0-9]{1,3})?")

_NUL_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\u0000")
_LONE_SURROGATE = re.compile(r"\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)
_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"

_IN_RANGE = Context(prec=1000, Emin=-999, Emax=999, traps=[Clamped, Overflow, Rounded, Subnormal])
_decode = msgspec.json.Decoder(dict[str, Any], float_hook=_IN_RANGE.create_decimal).decode
_encoder = msgspec.json.Encoder(decimal_format="number")


def parse_object(text: str) -> dict[str, Any]:
    try:
        value = _decode(text)
    except RecursionError:
        raise BadValueError(_TOO_DEEP) from None
    except ArithmeticError:
        raise BadValueError("has a number that is out of range") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadValueError(f"is not a JSON object: {_cause(text) or error}") from None
    if "\\u0000" in text and _NUL_ESCAPE.search(text):
        raise BadValueError("has a NUL character")
    if _may_be_too_deep(text) and _depth(value) > MAX_DEPTH:
        raise BadValueError(_TOO_DEEP)
    return value


def parse_plain_objects(texts: list[str]) -> list[dict[str, Any]] | None:
    """All the objects at once, or None if any needs the closer look of `parse_object`."""
    if "\\u0000" in "".join(texts):
        return None
    if max(map(len, texts)) > 2 * MAX_DEPTH and any(map(_may_be_too_deep, texts)):
        return None
    try:
        return list(map(_decode, texts))
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError):
        return None


def to_json(value: object) -> str:
    return _encoder.encode(value).decode()


def to_json_lines(values: list[Any]) -> list[str]:
    return _encoder.encode_lines(values).decode().split("\n")[:-1]


def _cause(text: str) -> str | None:
    """A name for what other programs write as JSON, and the parser's message would not show."""
    if re.search(r"[:,\[] ?-?(?:NaN|Infinity)\b", text):
        return "NaN and Infinity are not JSON"
    if _LONE_SURROGATE.search(text):
        return "it has half of a surrogate pair"
    return None


def _may_be_too_deep(text: str) -> bool:
    return text.count("{") + text.count("[") > MAX_DEPTH


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return depth
