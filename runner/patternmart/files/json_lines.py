"""Tables with one JSON object a line."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from itertools import repeat
from typing import Any

from patternmart.errors import BadInput
from patternmart.files.headers import Field, Headers
from patternmart.files.json_values import parse_object, parse_plain_objects, to_json, to_json_lines
from patternmart.files.lines import Lines
from patternmart.files.rows import BadValueError, Rows

Objects = list[dict[str, Any]]

_ABSENT = object()


class JsonTable:
    def __init__(self, read: Callable[[], Iterator[Lines]], headers: Headers) -> None:
        self._read = read
        self._headers = headers
        self._check_choices()
        self.notes: list[str] = []

    def batches(self) -> Iterator[Lines]:
        return filter(None, map(Lines.without_blanks, self._read()))

    def rows(self, lines: Lines, *, with_properties: bool = False) -> Rows:
        rows = Rows(lines)
        rows.reject_unstorable_text()
        objects = parse_plain_objects(lines.texts) or _parse_each(rows)
        present = set[str]().union(*objects)
        keys = self._keys(objects, present)
        for field in self._headers.fields:
            if field.name in keys:
                values = list(map(dict.pop, objects, repeat(keys[field.name]), repeat(_ABSENT)))
                rows.cells[field.name] = _texts(rows, field, values)
            elif field.is_required:
                rows.cells[field.name] = _texts(rows, field, [_ABSENT] * len(lines))
        if with_properties and any(objects):
            if "properties" in present:
                _lift_properties(objects)
            rows.cells["properties"] = ["" if it == "{}" else it for it in to_json_lines(objects)]
        return rows

    def _check_choices(self) -> None:
        """A mistyped --column for an optional field would otherwise pass unnoticed."""
        for field in self._headers.fields:
            is_chosen = field.name in self._headers.required and not field.is_required
            if is_chosen and not any(field.name in self.rows(it).cells for it in self.batches()):
                raise BadInput(f"No line has the key that --column names for {field.name}.")

    def _keys(self, objects: Objects, present: set[str]) -> dict[str, str]:
        """The key of each field, after renaming in the objects if they do not agree on one."""
        candidates = self._headers.candidates(present)
        keys = {name: min(ranked)[1] for name, ranked in candidates.items()}
        contested = [name for name, ranked in candidates.items() if len(ranked) > 1]
        if all(
            sorted(candidates[name])[1][0] > min(candidates[name])[0]
            and all(keys[name] in it for it in objects)
            for name in contested
        ):
            return keys
        rivals = {key for name in contested for _, key in candidates[name]}
        match = cache(self._headers.match)
        for it in objects:
            for name, parts in match(frozenset(it.keys() & rivals)).items():
                values = [it.pop(part) for part in parts]
                it[keys[name]] = values[0] if len(values) == 1 else " ".join(map(str, values))
        return keys


def _parse_each(rows: Rows) -> Objects:
    objects = []
    for index, text in enumerate(rows.lines.texts):
        try:
            objects.append(parse_object(text))
        except BadValueError as error:
            objects.append({})
            rows.reject(index, str(error))
    return objects


def _texts(rows: Rows, field: Field, values: list[Any]) -> list[str]:
    types = set(map(type, values))
    if types == {str}:
        return values
    if types <= {str, int, Decimal}:
        return list(map(str, values))
    name = field.name
    texts = []
    for index, value in enumerate(values):
        if value is None or value is _ABSENT:
            texts.append("")
            if field.is_required:
                absent = f"has no {name}: if another key holds it, use --column {name}=KEY"
                rows.reject(index, f"{name} is null" if value is None else absent)
        elif isinstance(value, dict | list | bool):
            texts.append(to_json(value))
            if not field.is_json:
                rows.reject(index, f"{name} is neither text nor a number")
        else:
            texts.append(str(value))
    return texts


def _lift_properties(objects: Objects) -> None:
    for it in objects:
        if isinstance(it.get("properties", ""), dict | None):
            it.update(it.pop("properties") or ())
