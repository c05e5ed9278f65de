"""The property test's random events and patterns, on a grid of times around the present."""

import itertools
from datetime import UTC, datetime

from histories import EPOCH, PATTERNS, SECOND, History, moment

CUSTOMERS = [f"c{number}" for number in range(100)]
_TICK = 5 * SECOND


def _now():
    return int((datetime.now(UTC) - EPOCH).total_seconds()) * SECOND // _TICK * _TICK


class LiveHistory(History):
    """Windows close, and early events fall due, while the runs go on."""

    tick, audiences, degree = _TICK, CUSTOMERS, 2

    def __init__(self, seed):
        super().__init__(seed)
        self.patterns = {name: self.pattern() for name in self.sample(PATTERNS, 8)}
        self.derived = {"big": ("a", "$.n >= 5")}
        self.serials = itertools.count()

    def time(self):
        return moment(_now() + self.randint(-8, 2) * self.tick + self.nudge())

    def options(self, kind):
        options = super().options(kind)
        shift = _now() - 8 * self.tick
        return options | {key: options[key] + shift for key in ("starts", "ends") if key in options}

    def redefine(self):
        super().redefine()
        # The property test's ends lie in the past, and so before our starts.
        for name, pattern in self.patterns.items():
            if pattern.get("ends", _now()) < _now() // 2:
                self.patterns[name] = pattern | {"ends": _now() + 4 * self.tick}
        return self.settings()

    def tagged_event(self, owner):
        """Its properties say whose it is, and tell it from every other."""
        *cells, _ = self.event()
        return *cells, owner, next(self.serials), self.choice([1, 5, 10])
