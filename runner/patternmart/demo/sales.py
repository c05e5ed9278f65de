"""The invented shop's orders, catalog and profiles, and the log of what went into its baskets."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import psycopg

from patternmart.demo import shop
from patternmart.files.loader import OpenReader, load_file
from patternmart.files.options import LoadOptions, ReadOptions
from patternmart.files.readers import READERS
from patternmart.files.shop import Catalog, Orders, Profiles

EVENTS_TAKEN = ("add_to_cart", "purchase")

_CATALOG = """\
sku,name,category,is_primary
beans,Coffee beans,Pantry > Coffee,
espresso maker,Espresso maker,Equipment > Coffee,yes
espresso maker,Espresso maker,Bestsellers,
grinder,Burr grinder,Equipment > Coffee,
kettle,Gooseneck kettle,Equipment > Tea,
mug,Stoneware mug,Gifts,
mug,Stoneware mug,Tableware,yes
tea,Loose-leaf tea,Pantry > Tea,"""
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def load(conn: psycopg.Connection, now: datetime) -> int:
    """Load all four as files, and say how many order lines there were."""
    _load(conn, Catalog, [_CATALOG])
    _load(conn, Profiles, _profiles())
    _load(conn, READERS["logs"], _basket_log(now))
    return _load(conn, Orders, _orders(now))


def _load(conn: psycopg.Connection, reader: OpenReader, lines: Iterable[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "invented")
        path.write_text("".join(f"{line}\n" for line in lines))
        return load_file(conn, reader, str(path), ReadOptions(), LoadOptions()).loaded


def _profiles() -> Iterator[str]:
    yield "customer_id,email"
    for number in range(1, shop.CUSTOMERS + 1):
        yield f"C{number:04},c{number:04}@example.com"


def _basket_log(now: datetime) -> Iterator[str]:
    for event in shop.events():
        if event.name == "add_to_cart":
            number, product = event.customer[1:], event.products[0].replace(" ", "%20")
            yield (
                f"2001:db8::{int(number):x} - - [{now - event.age:%d/%b/%Y:%H:%M:%S %z}] "
                f'"POST /cart?CEVT={{T=BSK,EVT=AIBSK,Shop;{product};}} HTTP/2.0" 200 512 '
                f'"https://shop.example/shop/" "{_BROWSER}" "vid=V{number}; cid=C{number}"'
            )


def _orders(now: datetime) -> Iterator[str]:
    yield "order_id,sku,quantity,unit_price,currency,ordered_at,customer_id"
    purchases = (event for event in shop.events() if event.name == "purchase")
    for number, event in enumerate(purchases, 1):
        time = (now - event.age).isoformat()
        for product in event.products:
            yield f"{number},{product},1,{shop.PRICES[product]},EUR,{time},{event.customer}"
