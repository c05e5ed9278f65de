"""pattern_transitions: who entered and left, exactly once and in order."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psycopg
import pytest

from mart import (
    BUYER,
    STAGE_TABLES,
    add,
    backends,
    define,
    eventually,
    paused_run,
    rows,
    run,
    runner,
    runner_is_gone,
)


class Consumer:
    def __init__(self, conn):
        self.conn, self.position, self.members = conn, 0, set()

    def poll(self):
        news = rows(
            self.conn,
            """SELECT position, pattern, audience_id, entered, backfill
               FROM patternmart.pattern_transitions WHERE position > %s ORDER BY position""",
            self.position,
        )
        for self.position, pattern, audience, entered, _ in news:
            assert ((pattern, audience) in self.members) != entered
            self.members ^= {(pattern, audience)}
        return [row[2:] for row in news]


@pytest.fixture
def feed(conn):
    define(conn, buyer=BUYER)
    add(conn, "aaabb")
    run(conn)
    consumer = Consumer(conn)
    assert consumer.poll() == [("a", True, True)]
    return consumer


def test_entering_and_leaving_are_published_with_a_notification(conn, feed):
    conn.execute("LISTEN pattern_transitions")
    add(conn, "ab")
    run(conn)
    assert feed.poll() == [("b", True, False)]
    assert [note.payload for note in conn.notifies(timeout=0)] == [str(feed.position)]
    conn.execute("DELETE FROM patternmart.events WHERE audience_id = 'a'")
    run(conn)
    assert feed.poll() == [("a", False, False)]


def test_changes_that_cancel_within_a_run_are_not_published(conn, feed):
    conn.execute("DELETE FROM patternmart.events WHERE audience_id = 'a'")
    add(conn, "aaa", at="2023-01-01Z")
    run(conn)
    assert feed.poll() == []


@pytest.mark.parametrize(
    "patterns",
    [{}, {"buyer": BUYER | {"enabled": False}}, {"buyer": BUYER | {"ends": "2025-01-01"}}],
)
def test_a_change_of_settings_is_marked_backfill(conn, feed, patterns):
    define(conn, **patterns)
    run(conn)
    assert feed.poll() == [("a", False, True)]
    define(conn, buyer=BUYER)
    run(conn)
    assert feed.poll() == [("a", True, True)]


def test_setting_the_clock_and_coming_back_are_marked_backfill(conn, feed):
    run(conn, "2020-01-01Z")
    run(conn)
    assert feed.poll() == [("a", False, True), ("a", True, True)]
    add(conn, "b")
    run(conn)
    assert feed.poll() == [("b", True, False)]


def test_a_rebuild_marks_its_repairs_but_not_the_news(conn, feed):
    conn.execute("DELETE FROM patternmart.uaci_etlpatternstate WHERE audience_id = 'a'")
    run(conn)
    feed.poll()
    add(conn, "b")
    conn.execute("CALL patternmart.rebuild()")
    assert feed.poll() == [("a", True, True), ("b", True, False)]


def test_the_clock_alone_takes_an_audience_out_of_a_rolling_pattern(conn):
    define(conn, buyer=BUYER | {"rolling": "1 day"})
    add(conn, "aaa", at="2024-06-01Z")
    consumer = Consumer(conn)
    run(conn, "2024-06-01T23:59:59Z")
    assert consumer.poll() == [("a", True, True)]
    run(conn)
    assert consumer.poll() == [("a", False, False)]


def test_a_consumer_that_polls_through_killed_parallel_runs_ends_exact(conn, db_url):
    chance = random.Random(1)
    define(conn, degree=4, buyer=BUYER, loyal=BUYER | {"reset_on": ["refund"]})
    stop = Event()

    def consume():
        with psycopg.connect(db_url, autocommit=True) as own:
            consumer = Consumer(own)
            while not stop.wait(0.005):
                consumer.poll()
            consumer.poll()
            return consumer.members

    def write(day):
        for event, count in ("purchase", 400), ("refund", 40):
            add(conn, (str(chance.randrange(300)) for _ in range(count)), event, f"2024-01-{day}Z")
        conn.execute("DELETE FROM patternmart.events WHERE audience_id LIKE %s", [f"%{day % 10}"])

    with ThreadPoolExecutor() as pool:
        members = pool.submit(consume)
        try:
            for day, stage in enumerate(STAGE_TABLES, start=1):
                write(day)
                with paused_run(conn, db_url, stage) as (process, resume):
                    resume()
                    process.kill()
                write(day + 10)
                with runner(db_url) as first, runner(db_url) as second:
                    eventually(
                        lambda: first.poll() is not None or backends(conn, "query ~ '^CALL'")
                    )
                    for pid in backends(conn, "query ~ '^CALL patternmart.work'")[:1]:
                        conn.execute("SELECT pg_terminate_backend(%s::integer)", [pid])
                    assert {first.wait(), second.wait()} <= {0, 1}
                eventually(lambda: runner_is_gone(conn))
            run(conn)
        finally:
            stop.set()

    met = "SELECT pattern, audience_id FROM patternmart.pattern_progress WHERE state = 1"
    assert members.result() == set(rows(conn, met)) != set()
    assert rows(conn, "SELECT FROM patternmart.uari_runs WHERE outcome = 'failed'")
