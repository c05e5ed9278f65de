"""Invents the shop's web server log: the same lines every time, up to the present."""

import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import psycopg

from patternmart.demo import shop
from patternmart.files.loader import load_file
from patternmart.files.options import LoadOptions, ReadOptions
from patternmart.files.readers import READERS

_VISITS = 1500
_PAGES = ("/", "/shop/", "/shop/tea", "/shop/kettle", "/cart", "/guides/brewing", "/guides/beans")
_ARRIVALS = (
    ("-", ""),
    ("-", "?utm_campaign=spring&utm_source=newsletter&utm_medium=email"),
    ("https://www.google.com/", ""),
    ("https://www.bing.com/search?q=coffee+grinder", ""),
    ("https://tea-blog.example/kettles", ""),
)
_BROWSERS = (
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Mobile Safari/604.1",
)
_ROBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def load(conn: psycopg.Connection) -> int:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "access.log")
        log.write_text("".join(_lines(datetime.now(UTC))))
        return load_file(conn, READERS["logs"], str(log), ReadOptions(), LoadOptions()).loaded


def _lines(now: datetime) -> Iterator[str]:
    random = Random(2)
    for _ in range(_VISITS):
        number = 1 + int(shop.CUSTOMERS * random.random() ** 2)
        agent = _ROBOT if random.random() < 0.1 else _BROWSERS[number % len(_BROWSERS)]
        time = now - timedelta(minutes=random.randrange(60, shop.DAYS * 24 * 60))
        referrer, query = random.choice(_ARRIVALS)
        cookies = "-"
        for _ in range(random.randint(1, 6)):
            page, status = (
                ("/sale", 404) if random.random() < 0.02 else (random.choice(_PAGES), 200)
            )
            for target, code in (page + query, status), ("/style.css", 200):
                yield (
                    f"2001:db8::{number:x} - - [{time:%d/%b/%Y:%H:%M:%S %z}] "
                    f'"GET {target} HTTP/2.0" {code} {random.randrange(900, 40_000)} '
                    f'"{referrer}" "{agent}" "{cookies}"\n'
                )
                referrer = f"https://shop.example{page}"
                cookies = f"vid=V{number:04}" + (f"; cid=C{number:04}" if page == "/cart" else "")
            query = ""
            time += timedelta(seconds=random.randint(5, 300))
