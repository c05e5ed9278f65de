"""An application that writes events by SQL, in transactions of several statements."""

import json

from chaos.keeper import Keeper, difference
from checked_mart import Mart
from histories import EVENT_COLUMNS
from mart import rows

_OWN = "properties ->> 'by' = %s"
_CHOSEN = f"{_OWN} AND (properties -> 'row')::integer = ANY (%s)"
_LAST_RUN = "SELECT max(runid) FROM patternmart.uari_runs WHERE outcome = 'succeeded'"
_CHANGEABLE = EVENT_COLUMNS.split(", ")[:5]
_SERIAL = 6
_MOST_ROWS = 600


def stored_events(conn, owner):
    """In the form of `tagged_event`."""
    tags = "properties ->> 'by', (properties -> 'row')::integer, (properties -> 'n')::integer"
    query = f"SELECT {', '.join(_CHANGEABLE)}, {tags} FROM patternmart.events WHERE {_OWN}"
    return rows(conn, query, owner)


class Writer(Keeper):
    pause_seconds = 0.4

    def __init__(self, name, arena, history):
        super().__init__(name, arena, history, [])

    def mismatch(self, conn, state):
        return difference(stored_events(conn, self.name), state)

    def change(self):
        after, statements = self.state, []
        for _ in range(self.history.randint(1, 3)):
            plans = [self._add, self._add, self._update, self._delete] if after else [self._add]
            plan = self._delete if len(after) > _MOST_ROWS else self.history.choice(plans)
            after, statement = plan(after)
            statements.append(statement)
        isolation = self.history.choice(["READ COMMITTED", "REPEATABLE READ"])
        is_late = self.history.chance(0.2)

        def work(attempt):
            with attempt.connect() as conn, conn.transaction():
                conn.execute(f"SET TRANSACTION ISOLATION LEVEL {isolation}")
                for verb, *arguments in statements:
                    getattr(Mart(conn, None), verb)(*arguments)
                if is_late:
                    self._let_a_run_pass()

        what = "SQL transaction, committed late" if is_late else "SQL transaction"
        self.settle([self.arena.attempt("writer", what, work)], after)

    def _let_a_run_pass(self):
        def last_run():
            return self.arena.read(lambda conn: rows(conn, _LAST_RUN))

        before = last_run()
        while last_run() == before and not self.arena.round_is_over.wait(0.2):
            pass

    def _add(self, events):
        count = self.history.choice([1, 5, 20, 60])
        new = [self.history.tagged_event(self.name) for _ in range(count)]
        cells = [(*cells, json.dumps({"by": by, "row": row, "n": n})) for *cells, by, row, n in new]
        verb = self.history.choice(["insert", "copy"])
        return events + new, (verb, "events", EVENT_COLUMNS, cells)

    def _update(self, events):
        chosen, column = self._some(events), self.history.randrange(len(_CHANGEABLE))
        value = self.history.event()[column]
        after = [
            (*event[:column], value, *event[column + 1 :]) if event[_SERIAL] in chosen else event
            for event in events
        ]
        statement = f"UPDATE patternmart.events SET {_CHANGEABLE[column]} = %s WHERE {_CHOSEN}"
        return after, ("execute", statement, (value, self.name, chosen))

    def _delete(self, events):
        chosen = self._some(events)
        after = [event for event in events if event[_SERIAL] not in chosen]
        statement = f"DELETE FROM patternmart.events WHERE {_CHOSEN}"
        return after, ("execute", statement, (self.name, chosen))

    def _some(self, events):
        return [event[_SERIAL] for event in self.history.choices(events, k=8)]
