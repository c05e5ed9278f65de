"""Dropping old detail, while what was derived from it stays."""

import random

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from everything import BOB, SITE, apply, dump, fill, results
from mart import add, differences, rows, run
from weblogs import Web, line

FIRST_DAY = [
    "visits WHERE started_at < '2024-03-01 23:00Z'",
    "source_events WHERE occurred_at < '2024-03-02Z'",
    *(
        f"report_{name}(p_to => '2024-03-01')"
        for name in ("traffic", "errors", "spiders", "search_terms")
    ),
]


def prune(cli, day, *options):
    result = cli("prune", "--before", day, *options)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(("day", "hits_left"), [("2024-03-02", 2), ("2024-03-03", 0)])
def test_states_and_reports_stay_as_they_were_through_a_rebuild(conn, cli, db_url, day, hits_left):
    fill(conn, cli)
    before = results(conn)
    assert f"{11 - hits_left}  hits" in prune(cli, day, "--dry-run")
    assert len(rows(conn, "TABLE patternmart.hits")) == 11

    prune(cli, day)
    assert len(rows(conn, "TABLE patternmart.hits")) == hits_left
    assert "192.0.2.1" not in dump(db_url, "--data-only")
    assert (results(conn), differences(conn)) == (before, [])
    conn.execute("CALL patternmart.rebuild()")
    assert (results(conn), differences(conn)) == (before, [])


@pytest.mark.parametrize(
    "changes",
    [
        {"sites": {"shop": SITE | {"session_timeout": "1 day", "exclude": {"paths": ["/pr*"]}}}},
        {"sites": {"renamed": {"hosts": ["other.example"]}}},
        {"events": {}},
    ],
)
def test_pruned_days_are_frozen_through_changes_of_the_rules(conn, cli, changes):
    fill(conn, cli)
    before = results(conn, *FIRST_DAY)
    prune(cli, "2024-03-02")
    apply(conn, **changes)
    run(conn)
    assert (results(conn, *FIRST_DAY), differences(conn)) == (before, [])


def test_hits_that_no_run_has_seen_count_and_later_ones_are_rejected(conn, cli):
    web = Web(conn, cli)
    web.apply(settings={"timezone": "Europe/Berlin"})
    web.load(line("22:50"), line("23:05", "/b"))
    prune(cli, "2024-03-02")
    prune(cli, "2024-01-01")

    assert "pruned" in web.load(line("22:59:59", "/late"), line("23:00", "/a")).stderr
    assert "pruned" in web.load(line("12:00"), exit_code=2).stderr
    web.run()
    assert web.sessions() == [("22:50", "23:05", 3)]

    cli("imports", "undo", 1)
    web.run()
    assert web.select("path", "weblog_detail") == ["/", "/a"]


def test_pruning_between_loads_changes_no_result(conn, cli):
    dice = random.Random(7)
    days = [
        [
            line(
                f"{dice.choice(['00', '23'])}:{dice.randrange(60):02}",
                dice.choice(["/", "/pricing", "/a.css"]),
                day=f"0{day}/Mar/2024",
                extra=dice.choice(["vid=a", "vid=b", f"vid=c; cid={BOB}"]),
            )
            for _ in range(30)
        ]
        for day in (1, 2, 3)
    ]
    web = Web(conn, cli)
    apply(conn)
    web.run(*days[0], *days[1], *days[2])
    unpruned = results(conn)
    cli("imports", "undo", 1)

    web.run(*days[0], *days[1])
    prune(cli, "2024-03-02")
    web.run(*days[2])
    prune(cli, "2024-03-03")
    conn.execute("CALL patternmart.rebuild()")
    assert (results(conn), differences(conn)) == (unpruned, [])


def test_old_history_goes_and_runs_and_the_feed_carry_on(conn, cli):
    fill(conn, cli)
    run(conn)
    [(position,)] = rows(conn, "SELECT max(position) FROM patternmart.pattern_transitions")
    conn.execute("""
        UPDATE patternmart.uari_runs SET started_at = '2024-01-01';
        UPDATE patternmart.imports SET loaded_at = '2024-01-01' WHERE kind = 'events';
        UPDATE patternmart.pattern_transitions SET published_at = '2024-01-01'
    """)
    prune(cli, "2024-02-01")

    web = Web(conn, cli)
    assert web.select("import_id", "import_rejects") == [6]
    assert web.select("runid", "uari_runs") == web.select("runid", "uaci_etlpatternstaterun") == [2]
    for table in ("uari_jobs", "uari_delta_patterns", "pattern_transitions"):
        assert web.select("*", table) == []
    assert cli("status").exit_code == 0
    add(conn, "z")
    web.run()
    assert web.select("position, audience_id, backfill", "pattern_transitions") == [
        (position + 1, "z", False)
    ]
    assert web.select("updateflag", "uari_delta_patterns") == ["U"]


def test_frozen_sessions_are_placed_by_a_location_file_set_later(conn, cli, tmp_path):
    writer = MMDBWriter()
    writer.insert_network(IPSet(["198.51.100.0/24"]), {"country": {"names": {"en": "Austria"}}})
    writer.to_db_file(str(tmp_path / "city.mmdb"))
    web = Web(conn, cli)
    web.load(line())
    prune(cli, "2024-03-02")
    web.apply(settings={"location_file": str(tmp_path / "city.mmdb")})
    cli("run")
    assert web.select("country", "sessions") == ["Austria"]


def test_a_day_in_the_future_is_refused(cli):
    result = cli("prune", "--before", "2999-01-01")
    assert (result.exit_code, "still to come" in result.stderr) == (2, True)
