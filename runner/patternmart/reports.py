"""Call the report functions. The database lists them and their options, so this knows none."""

from collections.abc import Mapping

import psycopg
from psycopg import sql

from patternmart.database import one_row
from patternmart.errors import BadInput

_REPORTS = "SELECT name, options FROM patternmart.reports"


def report_query(
    conn: psycopg.Connection, name: str, options: Mapping[str, object]
) -> sql.Composed:
    """The query for a report, with those of the options that were given."""
    known: dict[str, list[str]] = dict(conn.execute(_REPORTS).fetchall())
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
