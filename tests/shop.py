"""Small steps that tests of shop data share."""

import csv
import io

from psycopg.types.json import Jsonb

HEADER = "order_id,product_id,quantity,unit_price,ordered_at,customer_id"


def load(cli, kind, *lines, options=()):
    result = cli("load", kind, "-", *options, input="\n".join(lines) + "\n")
    assert result.exit_code == 0, result.stderr
    return result


def apply(conn, **document):
    conn.execute("SELECT patternmart.apply_settings(%s, p_remove => true)", [Jsonb(document)])


def report(cli, *arguments):
    result = cli("report", *arguments, "--format", "csv")
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def amounts(conn):
    query = "SELECT amount::text FROM patternmart.order_lines ORDER BY order_id, product_id, 1"
    return [amount for (amount,) in conn.execute(query)]
