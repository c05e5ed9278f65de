"""Fixtures and steps for tests that pull from a second PostgreSQL database, or from SQLite."""

import sqlite3
from contextlib import closing
from urllib.parse import urlencode

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from mart import (
    BUYER,
)
from shop import amounts, apply

SOURCE = {"kind": "orders", "url_env": "SHOP_URL", "table": "sales", "modified": "changed"}
TABLE = """CREATE TABLE sales (id integer PRIMARY KEY, order_no text, sku text, qty integer,
           price numeric, order_date timestamp, customer_id text, changed {})"""
NOON = "2024-06-01 12:00:00"


@pytest.fixture
def postgresql(empty_db_url, monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"postgresql://?{urlencode(conninfo_to_dict(empty_db_url))}")
    with psycopg.connect(empty_db_url, autocommit=True) as remote:
        yield remote


@pytest.fixture
def sqlite(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"sqlite:///{tmp_path}/shop.db")
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as remote:
        yield remote


@pytest.fixture(params=["postgresql", "sqlite"])
def remote(request, conn):
    remote = request.getfixturevalue(request.param)
    remote.execute(TABLE.format("timestamp"))
    source(conn)
    return remote


# For rules that no query to the source takes part in.
one_engine = pytest.mark.parametrize("remote", ["sqlite"], indirect=True)


@pytest.fixture
def pull(cli, conn):
    def once():
        result = cli("run")
        assert result.exit_code == 0, result.stderr
        return amounts(conn)

    return once


def source(conn, **options):
    apply(conn, sources={"erp": SOURCE | options}, patterns={"buyer": BUYER})


def sell(remote, number, changed=NOON):
    """Order `number`, for that amount."""
    values = f"{number}, '{number}', 'tea', 1, {number}, '{NOON}', 'a', '{changed}'"
    remote.execute(f"INSERT INTO sales VALUES ({values})")


def a_day_passes(conn):
    conn.execute("UPDATE patternmart.pull_cursors SET compared_at = compared_at - interval '24h'")
