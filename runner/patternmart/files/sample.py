"""Rows from all over a file, by which the ledger notices that it has them already."""

from collections import deque

from patternmart.files.rows import Rows

_END_ROWS = 20
_MOST_ROWS = 4096


class Sample:
    """Who and when, for the first rows, the last, and evenly spaced ones between."""

    def __init__(self) -> None:
        self._seen = 0
        self._step = 1
        self._first: list[tuple[int, object, object]] = []
        self._spaced: list[tuple[int, object, object]] = []
        self._last: deque[tuple[int, object, object]] = deque(maxlen=_END_ROWS)

    def take_from(self, rows: Rows) -> None:
        actors, times = rows.actors_and_times
        places = range(self._seen, self._seen + len(times))
        while places.stop > self._step * _MOST_ROWS:
            self._step *= 2
            self._spaced = self._spaced[::2]
        for kept, part in (
            (self._first, slice(_END_ROWS - len(self._first))),
            (self._spaced, slice(-self._seen % self._step, None, self._step)),
            (self._last, slice(-_END_ROWS, None)),
        ):
            kept.extend(zip(places[part], actors[part], times[part], strict=True))
        self._seen = places.stop

    def columns(self) -> tuple[list[str], list[str]]:
        """The actors and the times as text, in the file's order."""
        rows = sorted({*self._first, *self._spaced, *self._last})
        return [str(actor) for _, actor, _ in rows], [str(time) for _, _, time in rows]
