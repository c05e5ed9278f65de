"""A live shop database, in SQLite, whose order lines come and change while runs pull them."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from chaos.kinds import ORDER_COLUMNS, order_line

DEFINITION = {"kind": "orders", "url_env": "SHOP_URL", "table": "sales", "modified": "changed"}


class Source:
    def __init__(self, name, arena, history):
        self.name, self.arena, self.history = name, arena, history
        self.lines = {}
        self._file = arena.folder / "shop.db"
        arena.environment["SHOP_URL"] = f"sqlite:///{self._file}"
        with closing(sqlite3.connect(self._file)) as shop:
            shop.execute("PRAGMA journal_mode = WAL")
            shop.execute(
                """CREATE TABLE sales (
                       order_id text, product_id text, quantity integer, amount integer,
                       ordered_at text, customer_id text, changed text,
                       PRIMARY KEY (order_id, product_id))"""
            )

    def step(self):
        self.arena.round_is_over.wait(0.5)
        insert = f"REPLACE INTO sales ({ORDER_COLUMNS}, changed) VALUES (?, ?, ?, ?, ?, ?, ?)"
        with closing(sqlite3.connect(self._file, timeout=60)) as shop, shop:
            for _ in range(3):
                line = order_line(self.history, self.name)
                shop.execute(insert, [str(cell) for cell in (*line, datetime.now(UTC))])
                self.lines[line[:2]] = line
        self.arena.outcomes.append(("transaction in the pulled source", True))

    def expected(self):
        return list(self.lines.values())
