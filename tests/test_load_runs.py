"""What loads mean for patterns and their reports."""

import pytest

SETTINGS = """
[patterns.engaged]
type = "match_all"
events = ["view_product", "big_order"]

[patterns.regular]
type = "counter"
events = { purchase = 2 }
source = "states"

[events.big_order]
event = "purchase"
where = '$.amount >= 100'
"""


def events(*rows):
    return "user_id,event,amount,timestamp\n" + "".join(f"{row},2024-03-14\n" for row in rows)


def blob(day, purchases):
    counts = f'{{"regular": {{"purchase": {purchases}}}}}'
    return f'{{"audience_id": "a", "updated_at": "2024-03-{day}", "patterns": {counts}}}\n'


@pytest.fixture(autouse=True)
def _patterns(cli, tmp_path):
    (tmp_path / "patternmart.toml").write_text(SETTINGS)
    assert cli("apply", tmp_path / "patternmart.toml").exit_code == 0


def test_a_load_names_the_events_that_no_pattern_uses_with_near_misses(cli):
    data = events("a,VIEW_PRODUCT,", "a,purchase,5", "a,veiw_product,", "a,logout,")
    assert cli("load", "events", "-", input=data).stderr.splitlines() == [
        'stdin: No pattern uses the event "veiw_product". Is it "view_product"?',
        'stdin: No pattern uses these events: "logout".',
    ]


@pytest.mark.parametrize(
    ("kind", "data", "options"),
    [
        ("events", events("b,purchase,150", "c,view_product,"), ()),
        ("events", events("a,view_product,", "a,purchase,50"), ("--replace", 1)),
        ("states", blob(15, 2), ()),
        ("states", blob(13, 2), ("--replace", 2)),
    ],
    ids=["events", "replacing events", "blobs", "replacing blobs"],
)
def test_after_undo_and_a_run_the_reports_are_as_before_the_load(cli, kind, data, options):
    def reports():
        assert cli("run").exit_code == 0
        assert cli("verify").exit_code == 0
        return [cli("report", name).stdout for name in ("patterns", "progress", "event-hits")]

    first = events("a,view_product,", "a,purchase,150", "b,view_product,")
    cli("load", "events", "-", input=first)
    cli("load", "states", "-", input=blob(14, 1))
    before = reports()
    cli("load", kind, "-", *options, input=data)
    assert reports() != before
    cli("imports", "undo", 3)
    assert reports() == before


def test_load_and_apply_warn_of_a_property_that_is_tested_in_another_case(cli, tmp_path):
    data = "user_id,event,timestamp,Amount\na,purchase,2024-03-01,150\n"
    warning = 'tests the property "amount", which does not match "Amount". Write $."Amount".'
    assert warning in cli("load", "events", "-", input=data).stderr
    file = tmp_path / "patternmart.toml"
    assert warning in cli("apply", file).stderr
    file.write_text(SETTINGS.replace("$.amount", "$.Amount"))
    assert "property" not in cli("apply", file).stderr
