"""What every pattern's state must be, by brute force and with no code shared with the product.

Times and durations are integers, in any one unit. Patterns are dictionaries with the settings
file's keys; a derived event is a source name and a Python test of the properties.
"""

import json
import string
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Event(NamedTuple):
    level: str
    audience: str
    time: int
    name: str
    event_id: str | None = None
    properties: str | None = None  # as PostgreSQL prints the jsonb


class Blob(NamedTuple):
    level: str
    audience: str
    time: int
    patterns: str  # as PostgreSQL prints the jsonb


class Standing(NamedTuple):
    progress: int
    score: int
    met_at: int | None
    hits: Counter


NOTHING = Standing(0, 0, None, Counter())


def key(name):
    return unicodedata.normalize("NFC", name).strip(" ").translate(ASCII_LOWER)


def target(pattern):
    if pattern["type"] == "weighted_counter":
        return pattern["target"]
    if pattern["type"] == "counter":
        return sum(pattern["events"].values())
    return len(pattern["events"])


def exists_for(pattern, time):
    return pattern.get("starts", time) <= time < pattern.get("ends", time + 1)


def state(pattern, standing, clock):
    if not pattern.get("enabled", True):
        return -2
    if not exists_for(pattern, clock):
        return -1
    return int(standing.progress == target(pattern))


def progress_and_score(pattern, counts):
    seen = {name: counts[key(name)] for name in pattern["events"]}
    if pattern["type"] == "match_all":
        return sum(count > 0 for count in seen.values()), sum(seen.values())
    if pattern["type"] == "counter":
        return sum(min(seen[name], n) for name, n in pattern["events"].items()), sum(seen.values())
    score = sum(seen[name] * weight for name, weight in pattern["events"].items())
    return min(score, pattern["target"]), score


def longest_run(steps, occurrences):
    """Tries every way to fill the steps, one occurrence each, never going back in time."""
    best = 0
    for time, name in set(occurrences):
        if steps and name == steps[0]:
            rest = [other for other in occurrences if other[0] >= time]
            rest.remove((time, name))
            best = max(best, 1 + longest_run(steps[1:], rest))
            if best == len(steps):
                break
    return best


def standing_in(pattern, window):
    def measure(occurrences):
        if pattern["type"] == "sequence":
            return (longest_run([key(step) for step in pattern["events"]], occurrences),) * 2
        return progress_and_score(pattern, Counter(name for _, name in occurrences))

    reached = (
        time
        for time, _ in window
        if measure([other for other in window if other[0] <= time])[0] == target(pattern)
    )
    return Standing(*measure(window), next(reached, None), Counter(name for _, name in window))


def best_standing(pattern, counted):
    if "within" not in pattern:
        return standing_in(pattern, counted)
    openers = counted
    if pattern["type"] == "sequence":
        openers = [(time, name) for time, name in counted if name == key(pattern["events"][0])]
    standings = [
        standing_in(pattern, [one for one in counted if t <= one[0] <= t + pattern["within"]])
        for t, _ in openers
    ]
    best = max(standings, key=lambda standing: standing.progress, default=NOTHING)
    times_met = [standing.met_at for standing in standings if standing.met_at is not None]
    return best._replace(met_at=min(times_met, default=None))


def standing_from_events(pattern, occurrences, clock):
    existing = sorted(one for one in occurrences if one[0] <= clock and exists_for(pattern, one[0]))
    counted = [one for one in existing if one[1] in map(key, pattern["events"])]

    for time, name in existing:
        if name in map(key, pattern.get("reset_on", [])):
            counted = [one for one in counted if one[0] > time]
    if "reset_idle" in pattern:
        times = [time for time, _ in counted] + [clock]
        for before, after in pairwise(times):
            if after - before > pattern["reset_idle"]:
                counted = [one for one in counted if one[0] > before]
    if "rolling" in pattern:
        counted = [one for one in counted if one[0] > clock - pattern["rolling"]]

    while True:
        standing = best_standing(pattern, counted)
        if "reset_after" not in pattern or standing.met_at is None:
            return standing
        restart = standing.met_at + pattern["reset_after"]
        if restart > clock:
            return standing
        counted = [one for one in counted if one[0] >= restart]


def standing_from_blobs(name, pattern, blobs, clock):
    existing = [blob for blob in blobs if blob.time <= clock and exists_for(pattern, blob.time)]
    if not existing:
        return NOTHING
    newest = max(existing, key=lambda blob: (blob.time, blob.patterns.encode()))
    counts = Counter()
    for event, count in json.loads(newest.patterns).get(name, {}).items():
        if key(event) in map(key, pattern["events"]):
            counts[key(event)] += count
    progress, score = progress_and_score(pattern, counts)
    return Standing(progress, score, newest.time if progress == target(pattern) else None, +counts)


def occurrences_by_audience(events, derived):
    def least_first(event):
        return event.time, event.name.encode(), (event.properties or "").encode()

    occurrences, taken = defaultdict(list), set()
    for event in sorted(events, key=least_first):
        audience = event.level, event.audience
        if event.event_id is not None and (audience, event.event_id) in taken:
            continue
        taken.add((audience, event.event_id))
        occurrences[audience].append((event.time, key(event.name)))
        properties = json.loads(event.properties or "{}")
        for name, (source, holds) in derived.items():
            if key(source) == key(event.name) and holds(properties):
                occurrences[audience].append((event.time, key(name)))
    return occurrences


def standings(patterns, derived, events, blobs, clock):
    """(pattern, level, audience id) -> Standing, for those with progress."""
    found = {}
    occurrences = occurrences_by_audience(events, derived)
    for name, pattern in patterns.items():
        if pattern.get("source") == "states":
            for audience in {(blob.level, blob.audience) for blob in blobs}:
                own = [blob for blob in blobs if (blob.level, blob.audience) == audience]
                found[name, *audience] = standing_from_blobs(name, pattern, own, clock)
        else:
            for audience, own in occurrences.items():
                found[name, *audience] = standing_from_events(pattern, own, clock)
    return {who: standing for who, standing in found.items() if standing.progress}


def tables(patterns, derived, events, blobs, clock):
    """The rows of each public table, with pattern names in place of their ids."""
    rows, by_level = defaultdict(list), defaultdict(list)
    for (name, level, audience), one in standings(patterns, derived, events, blobs, clock).items():
        its_state = state(patterns[name], one, clock)
        rows["progress"].append(
            (name, level, audience, one.progress, target(patterns[name]), its_state, one.met_at)
        )
        if its_state == 1:
            rows["members"].append((name, level, audience))
        by_level[name, level].append(one)

    for (name, level), group in by_level.items():
        pattern = patterns[name]
        kind = pattern["type"]
        code = ["match_all", "counter", "weighted_counter", "sequence"].index(kind) + 1
        lowest = min(one.progress for one in group)
        for progress in {one.progress for one in group}:
            scores = [one.score for one in group if one.progress == progress]
            row = (name, code, level, len(scores), progress, target(pattern))
            if kind in ("counter", "weighted_counter"):
                row += (sum(scores),)
            if kind == "counter":
                row += (lowest, int(progress == lowest))
            rows[kind].append(row)

        first_spellings = {key(event): event for event in reversed(list(pattern["events"]))}
        for event_key, spelling in first_spellings.items():
            if hits := [one.hits[event_key] for one in group if one.hits[event_key]]:
                rows["event_hits"].append((name, level, spelling, sum(hits), len(hits)))

        states = Counter(state(pattern, one, clock) for one in group)
        labels = name, pattern.get("channel"), pattern.get("category"), level
        rows["states"].append((name, *labels, states[1], states[0], states[-1], states[-2]))
    return rows
