"""`apply` refuses each kind of mistake, by its key and with the reason."""

import json

ALL = '[patterns.p]\ntype = "match_all"\nevents = ["a"]\n'
COUNTER = '[patterns.p]\ntype = "counter"\n'
WEIGHTED = '[patterns.p]\ntype = "weighted_counter"\n'
DERIVED = '[events.e]\nevent = "a"\n'

REFUSALS = [
    ("[pattern.p]", 'pattern: unknown section. Did you mean "patterns"?'),
    ('timezone = "UTC"', "timezone: belongs under [settings]"),
    ("settings = 1", "settings: must be a table"),
    ("[[patterns]]", "patterns: must hold tables"),
    ('[patterns]\ntype = "counter"', "patterns.type: must be a table"),
    ('[settings]\ntime_zone = "UTC"', 'settings.time_zone: unknown key. Did you mean "timezone"?'),
    ('[settings]\ntimezone = "Europe/Lodnon"', 'Did you mean "Europe/London"?'),
    ('[settings]\ntimezone = "new york"', 'Did you mean "America/New_York"?'),
    ('[settings]\ntimezone = "CET"', "Name a place"),
    ('[settings]\ntimezone = "UTC+2"', "Name a place"),
    ('[settings]\nweek_starts = "munday"', 'Did you mean "monday"?'),
    ("[settings]\nparallel_degree = 65", "parallel_degree: must be a whole number from 1 to 64"),
    ("[settings]\nparallel_degree = [2]", "parallel_degree: must be a whole number"),
    ('[settings]\nparallel_degree = "2"', "Numbers take no quotes"),
    ('[patterns.p]\nevents = ["a"]', "patterns.p.type: is missing. Choose from match_all, "),
    ('[patterns.p]\ntype = "funnel"', 'patterns.p.type: "funnel" is not known. Choose from'),
    ('[patterns.""]', 'patterns."": a name must have 1 to 200 bytes'),
    (f'[patterns."{"é" * 101}"]', "a name must have 1 to 200 bytes"),
    (ALL.replace('["a"]', "[]"), "patterns.p.events: must list 1 to 1,000 events"),
    (ALL.replace('["a"]', '"a"'), "patterns.p.events: must be a list"),
    (ALL.replace('"a"', '"a", 7'), "patterns.p.events, item 2: must be text"),
    (ALL.replace('"a"', '" "'), "item 1: a name must have"),
    (ALL.replace('"a"', '"a", " A"'), '" A" is listed twice'),
    (ALL.replace('["a"]', json.dumps([f"e{n}" for n in range(1001)])), "1 to 1,000 events"),
    (f'[patterns.p]\ntype = "sequence"\nevents = {json.dumps(["a"] * 101)}', "1 to 100 events"),
    (ALL + "target = 2", "patterns.p.target: only a weighted_counter takes this key"),
    (ALL + 'enabled = "no"', "patterns.p.enabled: must be true or false"),
    (ALL + "channel = 5", "patterns.p.channel: must be text"),
    (COUNTER, "patterns.p.events: is missing"),
    (COUNTER + 'events = ["a"]', "must be a table of counts"),
    (COUNTER + "events = { a = 0 }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = 1.5 }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = nan }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = true }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { page.view = 2 }", "A name with a dot needs quotes"),
    (COUNTER + r'events = { "\u00e9" = 1, "e\u0301" = 1 }', "is listed twice"),
    (COUNTER + "events = { a = 1_000_000_000, b = 1 }", "add up to at most 1,000,000,000"),
    (WEIGHTED + "events = { a = 1 }", "patterns.p.target: is missing"),
    (WEIGHTED + "events = { a = 1_000_001 }\ntarget = 1", "from 1 to 1,000,000."),
    (WEIGHTED + "events = { a = 1 }\ntarget = 1e30", "from 1 to 1,000,000,000."),
    (ALL + "within = 30", "patterns.p.within: must be a number with a unit"),
    (ALL + 'within = "1 day 5"', "must be a number with a unit"),
    (ALL + 'within = "0.5 months"', "months and years vary"),
    (ALL + 'within = "1M"', "months and years vary"),
    (ALL + 'rolling = "1 year"', "months and years vary"),
    (ALL + 'reset_idle = "0 days"', "must be longer than zero"),
    (ALL + 'reset_after = "-1 day"', "must be longer than zero"),
    (ALL + 'within = "365251 days"', "at most 1,000 years"),
    (ALL + 'within = "0.0001 s"', "whole number of milliseconds"),
    (ALL + 'within = "3 huors"', 'Did you mean "hours"?'),
    (ALL + 'starts = "01/02/2025"', "patterns.p.starts: must be a date or time"),
    (ALL + 'starts = "2025-02-30"', "no such date"),
    (ALL + "starts = 2025-01-01T00:00:00.5Z", "must be in whole seconds"),
    (ALL + "ends = 9999-12-31T23:00:00-05:00", "years 1 to 9999"),
    (ALL + "starts = 2025-01-01\nends = 2025-01-01T01:00:00+01:00", "ends: must be later"),
    (ALL + 'rolling = "1d"\nwithin = "1d"', "patterns.p.within: cannot go with rolling"),
    (ALL + 'rolling = "1d"\nreset_after = "1d"', "reset_after: cannot go with rolling"),
    (ALL + 'source = "states"\nwithin = "1d"', 'within: cannot go with source = "states"'),
    (ALL + 'source = "states"\nreset_on = ["b"]', 'reset_on: cannot go with source = "states"'),
    (ALL.replace("match_all", "sequence") + 'source = "states"', "source: a sequence needs"),
    (DERIVED + '[events.f]\nevent = "E"', 'events.f.event: "e" is itself a derived event'),
    (DERIVED + '[events.E]\nevent = "b"', 'events.e: is the same event as "E"'),
    (DERIVED + "where = 'amount >= 1'", "events.e.where: is not an SQL/JSON path"),
    (DERIVED + "where = '$.a like_regex \"(\"'", "is not an SQL/JSON path"),
    (DERIVED + "where = '$.a > 1é'", "is not an SQL/JSON path"),
    (DERIVED + f"where = '${'[0]' * 4000} > 1'", "at most 5,000 bytes"),
    (DERIVED + "where = '$.amount'", "must be a predicate"),
    (DERIVED + "where = '$ ? (@.amount > 1)'", "must be a predicate"),
    (DERIVED + "where = '$amount > 1'", "cannot use variables"),
    (DERIVED + "where = '$.**.k == 1'", "cannot use .**"),
    (DERIVED + "where = '$.a.datetime() < $.b.datetime()'", "depend on the time zone"),
    (ALL + r'channel = "\u0000"', "PostgreSQL cannot store"),
    ("[patterns.p]\ntype = counter", "line 2"),
]


def test_each_mistake_is_refused_with_its_reason(cli, conn, tmp_path):
    path = tmp_path / "settings.toml"
    for text, reason in REFUSALS:
        path.write_text(text, encoding="utf-8")
        result = cli("apply", path)
        assert (result.exit_code, result.stdout) == (2, ""), text
        assert reason in result.stderr
    assert conn.execute("SELECT * FROM patternmart.definitions").fetchall() == []
