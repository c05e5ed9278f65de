"""Files of orders, catalog rows and profiles."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import psycopg

from patternmart.errors import BadInput
from patternmart.files.delimited import DelimitedTable
from patternmart.files.headers import Field, plain_header
from patternmart.files.json_values import parse_object, to_json_lines
from patternmart.files.kinds import TableReader
from patternmart.files.lines import Lines
from patternmart.files.money import Amounts, currency_code
from patternmart.files.names import read_ids, read_names
from patternmart.files.options import ReadOptions
from patternmart.files.rows import BadValueError, Rows, quoted
from patternmart.files.source import Source
from patternmart.files.tables import Table, all_cells

_PRODUCT = ("sku stock_code product_code lineitem_sku variant_sku", "item_id item_code item_no")
_CUSTOMER = ("customer_no customer_number", "user_id client_id account_id buyer_id member_id")
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "x", "primary"), "t") | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0", ""), ""
)
# How databases, spreadsheets and data frames write that there is no customer.
_NULLS = frozenset(("NULL", "null", "\\N", "NaN", "nan", "None", "<NA>", "N/A", "n/a", "#N/A"))
_REPLACED = """
SELECT count(*) FROM patternmart.loaded_orders
WHERE replaced_by = currval('patternmart.imports_import_id_seq')
"""


def _optional(name: str, *synonyms: str) -> Field:
    return Field(name, synonyms, is_required=False)


class Orders(TableReader):
    kind = "orders"
    table = "loaded_orders"
    time_column = "ordered_at"
    fields: tuple[Field, ...] = (
        Field(
            "order_id",
            (
                "order_no order_number order_ref",
                "invoice_no invoice_number invoice_id transaction_id",
                "order invoice",
            ),
        ),
        Field("product_id", (*_PRODUCT, "product item")),
        Field("quantity", ("qty quantity_ordered qty_ordered lineitem_quantity", "units")),
        Field(
            "ordered_at",
            (
                "order_datetime order_timestamp",
                "order_date invoice_date purchase_date transaction_date",
                "order_time placed_at purchased_at",
                "timestamp datetime ts",
                "date time",
                "created_at",
            ),
        ),
        _optional("unit_price", "price_each lineitem_price", "price", "item_price"),
        _optional("amount", "line_total line_amount row_total", "net_amount", "sales revenue"),
        _optional("customer_id", *_CUSTOMER, "customer user"),
        _optional("line", "line_no line_number order_line", "line_id line_item_id order_item_id"),
        _optional("currency", "currency_code"),
        _optional("country", "country_code", "billing_country", "shipping_country ship_country"),
    )
    columns: tuple[str, ...] = tuple(field.name for field in fields)

    def __init__(self, source: Source | Table, options: ReadOptions) -> None:
        super().__init__(source, options)
        if isinstance(self._table, DelimitedTable) and not self._table.has("unit_price", "amount"):
            # Beside a price, a total is often the whole order's. Alone, it must be the line's.
            total = Field("amount", ("total total_price total_amount",))
            self.fields = tuple(total if it.name == "amount" else it for it in self.fields)
            try:
                super().__init__(source, options)
            except BadInput as error:
                message = error.message.replace("for amount", "for unit_price or amount")
                raise BadInput(message, error.hint) from error
        is_workbook = isinstance(source, Source) and source.signature.startswith(b"PK")
        self._amounts = Amounts(
            options.decimal_mark,
            self._all_numbers,
            has_types=is_workbook or not isinstance(self._table, DelimitedTable),
        )

    def rows(self, lines: Lines) -> Rows:
        rows = self._table.rows(lines)
        cells = rows.cells
        cells["order_id"] = read_ids(rows, "order_id", 1000)
        cells["product_id"] = read_ids(rows, "product_id", 1000)
        cells["ordered_at"] = self._times.read(rows, "ordered_at")
        for name in ("customer_id", "line"):
            if name in cells:
                if not _NULLS.isdisjoint(cells[name]):
                    cells[name] = ["" if cell in _NULLS else cell for cell in cells[name]]
                cells[name] = read_ids(rows, name, 1000, default="")
        if "currency" in cells:
            given = read_names(rows, "currency", 100, default="")
            cells["currency"] = rows.convert("currency", given, currency_code)
        cells["quantity"] = read_names(rows, "quantity", 400)
        for name in ("quantity", "unit_price", "amount"):
            if name in cells:
                cells[name], signs = self._amounts.read(rows, name)
                if signs and name != "quantity":
                    _take_currencies(rows, name, signs)
        self._check_amounts(rows)
        return rows

    def remarks(self, conn: psycopg.Connection[Any]) -> list[str]:
        [(replaced,)] = conn.execute(_REPLACED)
        remark = f"Lines of earlier loads that this one replaces: {replaced:,}."
        return super().remarks(conn) + ([remark] if replaced else [])

    def _check_amounts(self, rows: Rows) -> None:
        prices, amounts = rows.column("unit_price"), rows.column("amount")
        if not (all(prices) or all(amounts)):
            for index, given in enumerate(zip(prices, amounts, strict=True)):
                if not any(given):
                    rows.reject(index, "has neither a unit_price nor an amount")

    def _all_numbers(self) -> Iterator[str]:
        for name in ("unit_price", "amount", "quantity"):
            yield from all_cells(self._table, name)


class Catalog(TableReader):
    kind = "catalog"
    table = "loaded_catalog"
    time_column = ""
    fields = (
        Field("product_id", (*_PRODUCT, "id", "product item")),
        _optional("name", "product_name item_name", "title product_title", "description"),
        _optional("category", "category_path", "category_name product_category", "product_type"),
        replace(_optional("is_primary", "primary is_primary_category is_main"), is_json=True),
    )
    columns: tuple[str, ...] = tuple(field.name for field in fields)

    def rows(self, lines: Lines) -> Rows:
        rows = self._table.rows(lines)
        rows.cells["product_id"] = read_ids(rows, "product_id", 1000)
        rows.cells["category"] = read_names(rows, "category", 2000, default="")
        rows.cells["is_primary"] = rows.convert("is_primary", rows.column("is_primary"), _flag)
        return rows


class Profiles(TableReader):
    kind = "profiles"
    table = "loaded_profiles"
    time_column = ""
    fields = (Field("customer_id", (*_CUSTOMER, "audience_id contact_id", "id", "customer user")),)
    columns: tuple[str, ...] = ("customer_id", "attributes")

    def heading(self) -> str:
        if not isinstance(self._table, DelimitedTable):
            return ""
        return ",".join(map(plain_header, self._table.property_names().values())) + "\n"

    def rows(self, lines: Lines) -> Rows:
        if isinstance(self._table, DelimitedTable):
            # Cells stay text: a postcode or a phone number only looks like a number.
            rows = self._table.rows(lines)
            others = self._table.other_columns(rows)
            profiles = [
                {name: cells[index] for name, cells in others.items()}
                for index in range(len(lines))
            ]
        else:
            rows = self._table.rows(lines, with_properties=True)
            profiles = [parse_object(text or "{}") for text in rows.column("properties")]
        rows.cells["customer_id"] = read_ids(rows, "customer_id", 1000)
        rows.cells["attributes"] = to_json_lines(
            [{} if index in rows.faults else _attributes(it) for index, it in enumerate(profiles)]
        )
        return rows


def _attributes(profile: dict[str, Any]) -> dict[str, Any]:
    return {plain_header(name): None if value == "" else value for name, value in profile.items()}


def _take_currencies(rows: Rows, name: str, signs: list[str]) -> None:
    """The sign beside an amount is its currency, unless the line names one."""
    currencies = rows.cells["currency"] = list(rows.column("currency"))
    for index, (sign, named) in enumerate(zip(signs, currencies, strict=True)):
        if not named:
            currencies[index] = sign
        elif sign != named and len(sign) == 3 and sign.isalpha():
            rows.reject(index, f"{name} is in {sign}, but the currency is {quoted(named)}")


def _flag(cell: str) -> str:
    if (flag := _FLAGS.get(cell.lower())) is None:
        raise BadValueError(f"{quoted(cell)} is neither yes nor no")
    return flag
