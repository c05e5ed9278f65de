"""Random histories for the property test: writes, settings and runs, as plain data.

Everything is drawn from a few names and a coarse grid of times, so that ties, repeats and exact
window edges are the rule. Times and durations are microseconds.
"""

import json
import random
from datetime import UTC, datetime, timedelta

# With ticks of a day or six hours, a history spans a change to summer time.
EPOCH = datetime(2025, 3, 25, tzinfo=UTC)
SECOND = 1_000_000
TICKS = 24

SPELLINGS = {
    "a": ["a", "A", " a "],
    "b": ["b", "B"],
    "c": ["c"],
    "é": ["é", "e\u0301"],
    "É": ["É"],
    "big": ["big", "Big"],
    "alias": ["alias"],
}
WEIGHTS = [8, 6, 3, 2, 1, 2, 1]
LEVELS = ["Customer", "Customer", "Customer", "customer", "Household"]
AUDIENCES = ["007", "7", "NA", "a b", "Zoë"]
PATTERNS = ["p1", "P1", "p2", "p3", "p4", "p5", "p6", "p7", "p 8", "p'9"]
PROPERTIES = [None, None, "{}", '{"n": 1}', '{"n": 5}', '{"n": 10}', '{"n": "10"}']
PREDICATES = {
    None: lambda properties: True,
    "$.n >= 5": lambda properties: properties.get("n") in (5, 10),
    "exists($.n)": lambda properties: "n" in properties,
    "!exists($.n)": lambda properties: "n" not in properties,
}
EVENT_COLUMNS = "audience_level, audience_id, occurred_at, event, event_id, properties"
BLOB_COLUMNS = "audience_level, audience_id, updated_at, patterns"


def moment(time):
    return EPOCH + timedelta(microseconds=time)


class History(random.Random):
    """Iterates over steps: a method name of the test's `Mart`, then its arguments."""

    def __iter__(self):
        self.tick = self.choice([1, 6 * 3600, 86400]) * SECOND
        self.audiences = self.sample(AUDIENCES, self.randint(2, len(AUDIENCES)))
        self.patterns = {name: self.pattern() for name in self.sample(PATTERNS, 8)}
        self.derived = {"big": ("a", "$.n >= 5")}
        self.degree = self.choice([1, 2, 3, 5])
        yield self.settings()
        if self.chance(0.7):
            yield "copy", "events", EVENT_COLUMNS, [self.event() for _ in range(60)]

        clock = self.randrange(TICKS)
        for _ in range(16):
            for _ in range(self.choice([0, 1, 1, 2, 3, 5])):
                yield self.change()
            clock += self.choice([0, 0, 1, 1, 1, 2, 3, 6, -1, -5])
            if not 0 <= clock <= TICKS + 8:
                clock = self.randrange(TICKS)
            how = self.choices(["run", "run_command", "rebuild"], [17, 2, 1])[0]
            yield how, clock * self.tick + self.nudge()

    def chance(self, probability):
        return self.random() < probability

    def nudge(self):
        return self.choices([0, -1, 1], [12, 1, 1])[0]

    def time(self):
        return moment(self.randrange(TICKS) * self.tick + self.nudge())

    def names(self, most, *, repeats=False):
        length = max(self.randint(1, most), self.randint(1, most))
        names = self.choices(list(SPELLINGS), WEIGHTS, k=length)
        return [
            self.choice(SPELLINGS[name]) for name in (names if repeats else dict.fromkeys(names))
        ]

    def event(self):
        who = self.choice(LEVELS), self.choice(self.audiences)
        event_id = self.choice("xyX") if self.chance(0.25) else None
        return *who, self.time(), self.names(1)[0], event_id, self.choice(PROPERTIES)

    def events(self):
        rows = [self.event() for _ in range(self.choice([1, 2, 5, 20, 60]))]
        # The same audience and instant, with other content.
        return rows + [
            (*row[:3], self.choice([row[3], *self.names(1)]), row[4], self.choice(PROPERTIES))
            for row in rows
            if self.chance(0.2)
        ]

    def counts(self):
        return json.dumps(
            {
                pattern: {name: self.randrange(4) for name in self.names(5, repeats=True)}
                for pattern in self.sample(PATTERNS, self.randint(0, len(PATTERNS)))
            }
        )

    def blobs(self):
        return [
            (self.choice(LEVELS), audience, time, self.counts())
            for audience, time in [(self.choice(self.audiences), self.time()) for _ in range(3)]
            for _ in range(self.randint(1, 2))
        ]

    def pattern(self):
        kind = self.choice(["match_all", "counter", "weighted_counter", "sequence"])
        pattern = {"type": kind, "events": self.names(4, repeats=kind == "sequence")}
        if "counter" in kind:
            pattern["events"] = {name: self.randint(1, 3) for name in pattern["events"]}
        if kind == "weighted_counter":
            pattern["target"] = self.randint(1, 9)
        return pattern | self.options(kind)

    def options(self, kind):
        starts = self.randrange(TICKS // 2)
        options = {
            "channel": self.choice(["Web", "Mail"]),
            "category": self.choice(["New", "Loyal"]),
            "enabled": self.chance(0.5),
            "starts": starts * self.tick,
            "ends": self.randint(starts + 1, TICKS + 4) * self.tick,
        }
        chosen = {key: value for key, value in options.items() if self.chance(0.25)}
        if kind != "sequence" and self.chance(0.2):
            return chosen | {"source": "states"}
        if self.chance(0.25):
            return chosen
        windows = self.choice([["rolling"], ["within", "reset_after"], ["within", "reset_after"]])
        for key in [*windows, "reset_idle"]:
            if self.chance(0.3 if key == "reset_idle" else 0.6):
                chosen[key] = self.randint(1, 8) * self.tick
        return chosen | ({"reset_on": self.names(2)} if self.chance(0.3) else {})

    def settings(self):
        return "apply", dict(self.patterns), dict(self.derived), self.degree

    def redefine(self):
        name = self.choice(PATTERNS)
        old = self.patterns.pop(name, None)
        if old and self.chance(0.5):
            # One option changes, so a change of labels or dates alone is seen too.
            key = self.choice(["channel", "category", "enabled", "ends"])
            value = {"enabled": False, "ends": self.randint(TICKS // 2, TICKS) * self.tick}
            edited = {other: old[other] for other in old if other != key}
            self.patterns[name] = edited if key in old else old | {key: value.get(key, "Shop")}
        elif self.chance(0.7):
            self.patterns[name] = self.pattern()
        if self.chance(0.4):
            derived = self.choice(["big", "alias"])
            self.derived[derived] = self.choice(["a", " B", "é"]), self.choice(list(PREDICATES))
            if self.chance(0.3):
                del self.derived[derived]
        if self.chance(0.2):
            self.degree = self.choice([1, 2, 3, 5])
        return self.settings()

    def change(self):
        if self.chance(0.2):
            return self.redefine()
        if self.chance(0.25):
            table, columns, rows = "uaci_eventpatternstate", BLOB_COLUMNS, self.blobs()
        else:
            table, columns, rows = "events", EVENT_COLUMNS, self.events()
        verb = self.choices(["insert", "copy", "UPDATE", "DELETE", "TRUNCATE"], [9, 9, 7, 4, 1])[0]
        if verb in ("insert", "copy"):
            return verb, table, columns, rows
        if verb == "TRUNCATE":
            return "execute", f"TRUNCATE patternmart.{table}", ()

        names = columns.split(", ")
        tested, changed = self.randrange(1, len(names)), self.randrange(len(names))
        where = f"{names[tested]} {self.choice(['=', '=', '<'])} %s"
        if verb == "DELETE" or (names[changed] == "audience_id" and self.ids_are_fixed):
            return "execute", f"DELETE FROM patternmart.{table} WHERE {where}", (rows[0][tested],)
        statement = f"UPDATE patternmart.{table} SET {names[changed]} = %s WHERE {where}"
        return "execute", statement, (rows[-1][changed], rows[0][tested])
