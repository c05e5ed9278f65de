"""For each kind of file: its rows, and which of them count."""

import json
from datetime import UTC, datetime, timedelta

from chaos.live import CUSTOMERS
from chaos.loader import Loader
from chaos.writer import stored_events
from mart import rows
from weblogs import line

PRODUCTS = [f"p{number}" for number in range(12)]
PATHS = ["/", "/pricing", "/tea", "/logo.gif"]
ADDRESSES = [f"198.51.100.{number}" for number in range(20)]
ORDER_COLUMNS = "order_id, product_id, quantity, amount, ordered_at, customer_id"
_EVENING = datetime(2025, 3, 1, 20, tzinfo=UTC)


def night_time(dice):
    """Within ten hours around a midnight."""
    return _EVENING + timedelta(seconds=dice.randrange(36_000))


def order_line(dice, owner):
    """Its amount is unlike any other. An order keeps to one customer."""
    order = dice.randrange(len(CUSTOMERS))
    sold = dice.choice(PRODUCTS), dice.randint(1, 3), 1 + next(dice.serials)
    return f"{owner}/{order}", *sold, night_time(dice), CUSTOMERS[order]


def stored_order_lines(conn, owner):
    query = f"SELECT {ORDER_COLUMNS} FROM patternmart.order_lines WHERE starts_with(order_id, %s)"
    return rows(conn, query, f"{owner}/")


class Events(Loader):
    kind = "events"
    header = ("audience_level,audience_id,occurred_at,event,event_id,by,row,n",)

    def record(self):
        level, audience, time, event, *rest = self.history.tagged_event(self.name)
        return level, audience, time, event.strip(), *rest

    def stored(self, conn):
        return stored_events(conn, self.name)


class States(Loader):
    kind = "states"

    def record(self):
        counts = json.loads(self.history.counts()) | {"tag": {"row": next(self.history.serials)}}
        return self.history.choice(CUSTOMERS), self.history.time(), _canonical(counts)

    def line(self, record):
        audience, time, counts = record
        return f'{{"audience_id": "{audience}", "updated_at": "{time}", "patterns": {counts}}}'

    def stored(self, conn):
        query = "SELECT audience_id, updated_at, patterns FROM patternmart.uaci_eventpatternstate"
        return [(*cells, _canonical(counts)) for *cells, counts in rows(conn, query)]


class Logs(Loader):
    """All loaders of logs share their visitors, so that their hits join into sessions."""

    kind = "logs"

    def record(self):
        dice = self.history
        query = f"by={self.name}&row={next(dice.serials)}"
        return night_time(dice), dice.choice(ADDRESSES), dice.choice(PATHS), query

    def line(self, record):
        time, client, path, query = record
        when = {"time": f"{time:%H:%M:%S}", "day": f"{time:%d/%b/%Y}"}
        return line(path=f"{path}?{query}", client=client, user=self.customer(client), **when)

    @staticmethod
    def customer(client):
        return CUSTOMERS[ADDRESSES.index(client)]

    def stored(self, conn):
        hits = "SELECT occurred_at, client, path, query FROM patternmart.hits"
        return rows(conn, f"{hits} WHERE starts_with(query, %s)", f"by={self.name}&")


class Orders(Loader):
    kind = "orders"
    header = (ORDER_COLUMNS,)

    def record(self):
        return order_line(self.history, self.name)

    def counted(self, loads):
        """Of an order and product, all lines count of the file that last brought one."""
        lines = [(load.file, record) for load in loads for record in load.records]
        latest = {record[:2]: file for file, record in lines}
        return [record for file, record in lines if latest[record[:2]] == file]

    def stored(self, conn):
        return stored_order_lines(conn, self.name)


class Export(Loader):
    def known_file(self, loads):
        """An earlier one, written anew, would load whole."""
        return loads[-1].file


class Catalog(Export):
    kind = "catalog"
    header = ("product_id,name,category",)

    def record(self):
        product = self.history.choice(PRODUCTS)
        return product, f"name {next(self.history.serials)}", f"Shelf {product[-1]}"

    def stored(self, conn):
        listed = "patternmart.loaded_catalog JOIN patternmart.imports USING (import_id)"
        return rows(conn, f"SELECT product_id, name, category FROM {listed} WHERE in_force")


class Profiles(Export):
    kind = "profiles"
    header = ("customer_id,phone",)

    def record(self):
        return self.history.choice(CUSTOMERS), f"555-{next(self.history.serials)}"

    def counted(self, loads):
        return list(dict(super().counted(loads)).items())

    def stored(self, conn):
        return rows(conn, "SELECT customer_id, attributes ->> 'phone' FROM patternmart.profiles")


def _canonical(counts):
    return json.dumps(counts, sort_keys=True)
