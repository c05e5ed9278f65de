"""Which of a file's columns holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from patternmart.errors import BadInput
from patternmart.files.rows import quoted


@dataclass(frozen=True)
class Field:
    """A value that a kind of file holds.

    `synonyms` are groups of space-separated headers, the most telling group first. A header of
    a later group is just another column in a file that has one of an earlier group.
    """

    name: str
    synonyms: tuple[str, ...] = ()
    is_required: bool = True
    is_json: bool = False


class Headers:
    """Matches headers to fields, by the user's `--column` choices or else by name."""

    def __init__(self, fields: Sequence[Field], choices: Mapping[str, str]) -> None:
        self.fields = fields
        self._choices = choices
        names = [field.name for field in fields]
        for name in choices.keys() - names:
            raise BadInput(f'There is no field "{name}".', f"--column takes {', '.join(names)}.")
        self.required = [f.name for f in fields if f.is_required or f.name in choices]
        self._ranks = {
            plain_header(header): (field.name, rank)
            for field in fields
            if field.name not in choices
            for rank, group in enumerate((field.name, *field.synonyms))
            for header in group.split()
        }

    def candidates(self, headers: Iterable[str]) -> dict[str, list[tuple[int, str]]]:
        """The headers that could hold each field, with their ranks."""
        found: dict[str, list[tuple[int, str]]] = {}
        for header in headers:
            chosen = [
                name
                for name, it in self._choices.items()
                if plain_header(it) == plain_header(header)
            ]
            for name in chosen:
                found.setdefault(name, []).append((int(header != self._choices[name]), header))
            if not chosen and plain_header(header) in self._ranks:
                name, rank = self._ranks[plain_header(header)]
                found.setdefault(name, []).append((rank, header))
        return found

    def missing(self, headers: Iterable[str]) -> list[str]:
        found = self.candidates(headers)
        return [name for name in self.required if name not in found]

    def match(self, headers: Iterable[str]) -> dict[str, list[str]]:
        """The header of each field that has one; two for a date and a time that stand apart."""
        matched = {}
        for name, ranked in self.candidates(headers).items():
            top, _ = min(ranked)
            best = sorted((it for rank, it in ranked if rank == top), key=plain_header)
            if len(best) > 1 and list(map(plain_header, best)) != ["date", "time"]:
                raise BadInput(
                    f"Both {quoted(best[0])} and {quoted(best[1])} could be the {name}.",
                    "Rename one of them."
                    if best[0] == best[1]
                    else f"Choose one, as in --column '{name}={best[0]}'.",
                )
            matched[name] = best
        return matched


@lru_cache(maxsize=4096)
def plain_header(header: str) -> str:
    """What headers are matched by: no case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header
