"""Invents a busy site's combined log: a million lines a week, written in time order."""

import heapq
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random

LINES_AN_HOUR = 6000
START = datetime(2024, 1, 1, tzinfo=UTC)

_CLIENTS = 100_000
_PAGES = 20_000
_IMAGES = 10_000
_SECONDS_BETWEEN_VISITS = 7.4
_SYSTEMS = (
    "Windows NT 10.0; Win64; x64",
    "Macintosh; Intel Mac OS X 10_15_7",
    "Linux; Android 10; K",
    "X11; Linux x86_64",
    "Linux; Android 14; SM-S918B",
)
_ROBOTS = (
    "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
    "Mozilla/5.0 (compatible; AhrefsBot/7.0; +http://ahrefs.com/robot/)",
    "python-requests/2.31.0",
)

_Hit = tuple[int, str, str, int, int, str, str]


class Traffic:
    """One endless log, handed out in pieces."""

    def __init__(self, seed: int, *, with_cookies: bool = False) -> None:
        self._random = Random(seed)
        self._with_cookies = with_cookies
        self._lines = self._endless()

    def write(self, path: Path, lines: int) -> Path:
        with path.open("w") as file:
            file.writelines(islice(self._lines, lines))
        return path

    def _endless(self) -> Iterator[str]:
        now = START.timestamp()
        waiting: list[_Hit] = []
        while True:
            now += self._random.expovariate(1 / _SECONDS_BETWEEN_VISITS)
            for hit in self._visit(int(now)):
                heapq.heappush(waiting, hit)
            while waiting and waiting[0][0] < now:
                second, address, target, status, size, referrer, rest = heapq.heappop(waiting)
                yield (
                    f'{address} - - [{_time(second)}] "GET {target} HTTP/1.1" {status} {size} '
                    f'"{referrer}" {rest}\n'
                )

    def _visit(self, second: int) -> Iterator[_Hit]:
        random = self._random
        client = self._popular(_CLIENTS, 1.5)
        is_robot = client % 8 == 0
        address = ".".join(map(str, (0x0B000000 + client * 21_347).to_bytes(4)))
        rest = f'"{_ROBOTS[client // 8 % 4] if is_robot else _browser(client)}"'
        cookies = f' "vid={client * 2_654_435_761:x}; theme=dark"'
        if is_robot or not self._with_cookies:
            cookies = ""
        elif random.random() < 0.7:  # The others get their cookie with the first page.
            rest, cookies = rest + cookies, ""
        referrer = random.choice(
            ["-", "https://www.google.com/", f"https://blog{self._popular(3000, 3)}.example/post"]
        )
        for click in range(1 + int(random.expovariate(1 / (12 if is_robot else 3)))):
            number = self._popular(_PAGES, 1 if is_robot else 3)
            page = f"/catalog/section-{number % 40}/article-{number}"
            if random.random() < 0.1:
                page += random.choice(
                    [f"?utm_source=mail&utm_campaign=c{number % 30}", f"?page={number % 9}"]
                    + [f"?q=word+{self._popular(50_000, 2)}"] * 2
                )
            status = random.choices([200, 304, 301, 404, 500], [90, 4, 2, 3.5, 0.5])[0]
            yield second, address, page, status, random.randrange(3000, 60_000), referrer, rest
            rest, cookies = rest + cookies, ""
            referrer = "-" if is_robot else f"https://shop.example{page}"
            assets = [f"/static/bundle-{part}.js" for part in range(0 if click else 3)]
            assets += [
                f"/images/{self._popular(_IMAGES, 3)}.jpg" for _ in range(random.randrange(4))
            ]
            for asset in [] if is_robot else assets:
                yield second + 1, address, asset, 200, random.randrange(90_000), referrer, rest
            second += 2 + int(random.expovariate(1 / 60))

    def _popular(self, count: int, skew: float) -> int:
        return int(count * self._random.random() ** skew)


def _browser(client: int) -> str:
    build = int(400 * (client * 0.6180339887 % 1) ** 4)
    return (
        f"Mozilla/5.0 ({_SYSTEMS[client % 5]}) AppleWebKit/537.36 (KHTML, like Gecko) "
        f"Chrome/{131 - build // 10}.0.{6700 - build}.0 Safari/537.36"
    )


@lru_cache(maxsize=1)
def _time(second: int) -> str:
    return f"{datetime.fromtimestamp(second, UTC):%d/%b/%Y:%H:%M:%S %z}"
