"""Small files, and a loader of them, for the tests of reading."""

import io
import json
from datetime import datetime

import openpyxl
import pyarrow.parquet as pq

CSV = """user_id,event,timestamp,amount,note
007,view,2024-03-14 10:00:05,1234.5,Café
17850,buy,2024-03-02 23:30:00,3,"a, ""b"" \\N"
"""
COLUMNS = ["user_id", "event", "timestamp", "amount", "note"]
ROWS = [
    ["007", "view", datetime(2024, 3, 14, 10, 0, 5), 1234.5, "Café"],
    ["17850", "buy", datetime(2024, 3, 2, 23, 30), 3, 'a, "b" \\N'],
]
CLEAN = [(id, event, str(at), {"amount": n, "note": note}) for id, event, at, n, note in ROWS]
JSON_LINES = "".join(
    json.dumps(dict(zip(COLUMNS, it, strict=True)), default=str) + "\n" for it in ROWS
)
HEADER = "user_id,event,timestamp\n"
GOOD = {"user_id": "good", "event": "view", "timestamp": "2024-03-14"}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(table):
    pq.write_table(table, data := io.BytesIO())
    return data.getvalue()


def with_times(*cells):
    return HEADER + "".join(f'{n:05},view,"{cell}"\n' for n, cell in enumerate(cells))


def with_amounts(*cells):
    lines = (f"{n:05};view;2024-03-14;{cell}\n" for n, cell in enumerate(cells))
    return "user_id;event;timestamp;amount\n" + "".join(lines)


class Loader:
    """Loads one input after another, each into empty tables."""

    def __init__(self, cli, conn):
        self.cli, self.conn = cli, conn

    def __call__(self, data, *options, kind="events", exit_code=0):
        for table in ("events", "uaci_eventpatternstate", "import_rejects", "imports"):
            self.conn.execute(f"DELETE FROM patternmart.{table}")
        self.result = self.cli("load", kind, "-", *options, input=data)
        assert self.result.exit_code == exit_code, self.result.stderr
        return self.conn.execute("""
            SELECT audience_id, event, (occurred_at AT TIME ZONE 'UTC')::text, properties
            FROM patternmart.events ORDER BY 1
        """).fetchall()

    def refusal(self, data, *options):
        assert self(data, *options, exit_code=2) == []
        return self.result.stderr

    def times(self, cells, *options):
        return [row[2] for row in self(with_times(*cells), *options)]

    def amounts(self, cells, *options):
        return [row[3]["amount"] for row in self(with_amounts(*cells), *options)]

    def rejects(self):
        query = "SELECT line_number, reason FROM patternmart.import_rejects ORDER BY 1"
        return dict(self.conn.execute(query).fetchall())
