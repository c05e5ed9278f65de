"""Tables with one JSON object a line."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from patternmart.files.headers import Field, Headers
from patternmart.files.json_values import parse_object, parse_plain_objects, to_json, to_json_lines
from patternmart.files.lines import Lines
from patternmart.files.rows import BadValueError, Rows

Objects = list[dict[str, Any]]


class JsonTable:
    def __init__(self, read: Callable[[], Iterator[Lines]], headers: Headers) -> None:
        self._read = read
        self._headers = headers
        self.notes: list[str] = []

    def batches(self) -> Iterator[Lines]:
        return filter(None, map(Lines.without_blanks, self._read()))

    def rows(self, lines: Lines, *, with_properties: bool = False) -> Rows:
        rows = Rows(lines)
        rows.reject_unstorable_text()
        objects = parse_plain_objects(lines.texts) or _parse_each(rows)
        keys = self._keys(objects)
        for field in self._headers.fields:
            if field.name in self._headers.required:
                _reject_absent(rows, field.name, objects, keys.get(field.name, field.name))
            if field.name in keys:
                key = keys[field.name]
                rows.cells[field.name] = _texts(rows, field, [it.pop(key, "") for it in objects])
        if with_properties and any(objects):
            rows.cells["properties"] = _properties(objects)
        return rows

    def _keys(self, objects: Objects) -> dict[str, str]:
        """The key of each field, after renaming in the objects if they do not agree on one."""
        candidates = self._headers.candidates(set().union(*objects))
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


def _reject_absent(rows: Rows, name: str, objects: Objects, key: str) -> None:
    for index in [index for index, it in enumerate(objects) if key not in it]:
        rows.reject(index, f"has no {name}: if another key holds it, use --column {name}=KEY")


def _texts(rows: Rows, field: Field, values: list[Any]) -> list[str]:
    types = set(map(type, values))
    if types == {str}:
        return values
    if types <= {str, int, Decimal}:
        return list(map(str, values))
    texts = []
    for index, value in enumerate(values):
        if isinstance(value, dict | list | bool):
            texts.append(to_json(value))
            if not field.is_json:
                rows.reject(index, f"{field.name} is neither text nor a number")
        else:
            texts.append("" if value is None else str(value))
    return texts


def _properties(objects: Objects) -> list[str]:
    """What is left of each object, with the members of its `properties` moved to the top."""
    for it in objects:
        if "properties" in it and isinstance(it["properties"], dict | None):
            it.update(it.pop("properties") or ())
    return ["" if text == "{}" else text for text in to_json_lines(objects)]
