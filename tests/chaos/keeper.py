"""The promise to whoever changes inputs: acknowledged is stored once, and else all or nothing."""

from collections import Counter
from contextlib import nullcontext


def difference(found, wanted):
    """Empty if both have the same rows, equally often."""
    found, wanted = Counter(found), Counter(wanted)
    if found == wanted:
        return ""
    extra, missing = (list(rows.elements()) for rows in (found - wanted, wanted - found))
    return f"{len(extra)} extra {extra[:3]}, {len(missing)} missing {missing[:3]}"


class Keeper:
    """The only one to change some inputs, which therefore knows what they must be: `state`."""

    pause_seconds = 1
    turn = nullcontext()

    def __init__(self, name, arena, history, state):
        self.name, self.arena, self.history, self.state = name, arena, history, state

    def mismatch(self, conn, state):
        """How the stored inputs differ from this state; empty if they do not."""
        raise NotImplementedError

    def change(self):
        raise NotImplementedError

    def step(self):
        self.rest(self.pause_seconds)
        with self.turn:
            if not self.arena.round_is_over.is_set():
                self.change()

    def check(self):
        wrong = self.arena.read(lambda conn: self.mismatch(conn, self.state))
        assert not wrong, f"{self.name} lost or doubled acknowledged work: {wrong}"

    def settle(self, attempts, after):
        """Moves on to the state that these attempts at one change have left."""
        for attempt in attempts:
            if not attempt.is_acknowledged:
                self.arena.outlive(attempt)
        if any(attempt.is_acknowledged for attempt in attempts):
            self.state = after
        elif not self.arena.read(lambda conn: self.mismatch(conn, after)):
            self.state = after
            self.arena.outcomes.append(("unacknowledged, yet committed", False))
        self.check()

    def rest(self, seconds):
        self.arena.round_is_over.wait(self.history.uniform(0, 2 * seconds))
