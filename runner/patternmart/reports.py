"""Call the report functions. The database lists them and their options, so this knows none."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import psycopg
from psycopg import sql

from patternmart.database import one_row
from patternmart.errors import BadInput
from patternmart.files.headers import plain_header
from patternmart.output import Format, write_rows

_REPORTS = "SELECT name, options FROM patternmart.reports"
_AUDIENCE = sql.SQL("""
SELECT member.*{columns}
FROM patternmart.audience({}, {}, patternmart.option_duration('--met-for', {})) AS member {join}
""")
_MEMBER_COLUMNS = ("audience_level", "audience_id", "met_at", "score")
# Outside the definer function, so that it takes the caller's own right to read profiles.
# OFFSET keeps it a look-up a member: as a join, every profile would be put together first.
_PROFILE = sql.SQL("""
LEFT JOIN LATERAL (
    SELECT attributes FROM patternmart.profiles
    WHERE customer_id = member.audience_id AND member.audience_level = 'Customer'
    OFFSET 0
) AS profile ON true
ORDER BY member.audience_level COLLATE "C", member.audience_id COLLATE "C"
""")
# What reports rank their lines by. The first of these that a report has gets the bars.
_MEASURES = "met_percent reached_percent occurrences amount adds views uses sessions hits"


def report_options(conn: psycopg.Connection) -> dict[str, list[str]]:
    return dict(conn.execute(_REPORTS).fetchall())


def bar_column(columns: Sequence[str]) -> str | None:
    return next((name for name in _MEASURES.split() if name in columns), None)


def write_report(
    conn: psycopg.Connection,
    name: str,
    options: Mapping[str, object],
    format: Format,
    output: Path | None = None,
) -> None:
    with conn.transaction(), conn.cursor("report") as rows:
        rows.execute(report_query(conn, name, options))
        columns = [column.name for column in rows.description or ()]
        bar = bar_column(columns) if options.get("drill") is None else None
        write_rows(rows, format, output, bar)


def report_query(
    conn: psycopg.Connection, name: str, options: Mapping[str, object]
) -> sql.Composed:
    """The query for a report, with those of the options that were given."""
    known = report_options(conn)
    if name not in known:
        (advice,) = one_row(
            conn, "SELECT patternmart.spelling_advice(%s, %s)", [name, sorted(known)]
        )
        raise BadInput(f'There is no report named "{name}".', advice)

    given = {option: value for option, value in options.items() if value is not None}
    for option in sorted(given.keys() - set(known[name])):
        raise BadInput(
            f'--{option} does not apply to the report "{name}".',
            f"It takes {', '.join(f'--{known_option}' for known_option in known[name])}.",
        )
    function = "report"
    if "drill" in given:
        for option in sorted(given.keys() & {"by", "top"}):
            raise BadInput(
                f"--{option} does not go with --drill.",
                "For the rows behind one period's line, give its days with --from and --to.",
            )
        function, given["key"] = "drill", given.pop("drill")
    return sql.SQL("SELECT * FROM {}({})").format(
        sql.Identifier("patternmart", f"{function}_{name.replace('-', '_')}"),
        sql.SQL(", ").join(
            sql.SQL("{} => {}").format(sql.Identifier(f"p_{option}"), value)
            for option, value in given.items()
        ),
    )


def audience_query(
    conn: psycopg.Connection,
    pattern: str,
    excluded: list[str],
    met_for: str | None,
    attributes: Sequence[str],
) -> sql.Composed:
    """The query for who meets a pattern, with a column for each of these profile attributes."""
    names = [name.strip() for listed in attributes for name in listed.split(",")]
    columns = []
    for name in dict.fromkeys(names):
        (key,) = one_row(conn, "SELECT patternmart.profile_attribute(%s)", [plain_header(name)])
        heading = f"profile_{name}" if name in _MEMBER_COLUMNS else name
        columns.append(sql.SQL(", attributes ->> {} AS {}").format(key, sql.Identifier(heading)))
    join = _PROFILE if columns else sql.SQL("")
    return _AUDIENCE.format(pattern, excluded, met_for, columns=sql.Composed(columns), join=join)
