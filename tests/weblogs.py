"""Writing small logs, loading them, and an independent reckoning of their sessions."""

import re
from collections import defaultdict
from datetime import datetime, timedelta

from psycopg.types.json import Jsonb

from mart import differences, rows, run

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def line(time="10:00", path="/", *, client="198.51.100.7", day="01/Mar/2024", **fields):
    fields = {"offset": "+0000", "status": 200, "referrer": "-", "agent": FIREFOX} | fields
    clock = time if time.count(":") == 2 else f"{time}:00"
    extra = f' "{fields["extra"]}"' if "extra" in fields else ""
    return (
        f"{client} - {fields.get('user', '-')} [{day}:{clock} {fields['offset']}] "
        f'"{fields.get("method", "GET")} {path} HTTP/1.1" {fields["status"]} 100 '
        f'"{fields["referrer"]}" "{fields["agent"]}"{extra}'
    )


class Web:
    def __init__(self, conn, cli):
        self.conn, self.cli = conn, cli

    def apply(self, site=None, **document):
        if site is not None:
            document["sites"] = {"shop": site}
        self.conn.execute("SELECT patternmart.apply_settings(%s, true)", [Jsonb(document)])

    def load(self, *lines, options=(), exit_code=0):
        data = "".join(f"{text}\n" for text in lines).encode(errors="surrogateescape")
        result = self.cli("load", "logs", "-", *options, input=data)
        assert result.exit_code == exit_code, result.output
        return result

    def run(self, *lines):
        if lines:
            self.load(*lines)
        run(self.conn)
        assert differences(self.conn) == []

    def select(self, columns, source="hits"):
        """Sorted rows; plain values if there is one column."""
        found = rows(self.conn, f"SELECT {columns} FROM patternmart.{source}")
        return sorted((row[0] if len(row) == 1 else row for row in found), key=str)

    def sessions(self):
        times = "to_char(started_at, 'HH24:MI'), to_char(ended_at, 'HH24:MI')"
        return self.select(f"{times}, page_views", "sessions")

    def everything(self):
        return [
            self.select("*", source)
            for source in (
                *("sessions", "weblog_detail", "spiders", "source_events"),
                *("report_traffic(p_by => 'hour')", "report_pages()", "report_errors()"),
            )
        ]


def expected_sessions(lines, minutes=30):
    """Start, end and pages of each session in a common-format log, less those of robots."""
    views = defaultdict(list)
    for text in lines:
        client, time, method, path, status = re.match(
            r'(\S+) .*\[(.*?)\] "(\S+) ([^\s?"]*).*" (\d+)', text
        ).groups()
        is_asset = re.search(
            r"\.(gif|jpe?g|xbm|mpg|wav|txt|zip|bmp|tiff?|mov|avi|map)$", path.lower()
        )
        is_page = method in ("GET", "POST") and re.match("2..|304", status) and not is_asset
        if is_page or path == "/robots.txt":
            page = re.sub(r"/index\.html?$", "/", path)
            views[client].append((datetime.strptime(time, "%d/%b/%Y:%H:%M:%S %z"), page))

    sessions = []
    for clicks in views.values():
        previous = None
        for time, page in sorted(clicks):
            if previous is None or time - previous > timedelta(minutes=minutes):
                sessions.append([])
            sessions[-1].append((time, page))
            previous = time
    found = [(each[0][0], each[-1][0], [page for _, page in each]) for each in sessions]
    return sorted(session for session in found if "/robots.txt" not in session[2])
