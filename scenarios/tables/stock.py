"""Stock lists."""

from __future__ import annotations

import re
from pathlib import Path

from scenarios.tables import slapstack, use_cases
from scenarios.tables.rows import StockList, StockRow, TableOptions
from scenarios.tables.source import reading
from scenarios.tables.table import Form, Header, Table
from scenarios.tables.values import clean_name, name_cells, whole_numbers

SKU_HEADERS = ("item", "article", "material", "product", "item number", "item no", "sku id")
QUANTITY_HEADERS = ("qty", "loads", "pallets")
STOCK = Form(
    headers={"sku": SKU_HEADERS, "quantity": QUANTITY_HEADERS, "location": ()},
    needs=[("sku", "quantity")],
    label="sku",
)


def read(path: Path, options: TableOptions) -> StockList:
    path = use_cases.file_in(path, use_cases.STOCK)
    with reading(path):
        table = Header(STOCK, options).read(path, from_json=slapstack.stock_sheet)
        table = _without_closing_sum(table)
        skus, quantities = name_cells(table, "sku"), whole_numbers(table, "quantity", least=0)
        vacant = skus.is_null() & (quantities.fill_null(0) == 0)
        table.note(vacant, "left out rows with neither SKU nor stock")
        table.refuse(skus.is_null() & ~vacant, "sku", "the SKU is missing")
        table.refuse(quantities.is_null() & ~vacant, "quantity", "the quantity is missing")
        columns = zip(skus, quantities, name_cells(table, "location"), table["line"], strict=True)
        rows = tuple(
            StockRow(clean_name(sku), quantity, location and clean_name(location), line)
            for sku, quantity, location, line in columns
            if quantity
        )
        return StockList(rows, table.notes_on(path))


def _without_closing_sum(table: Table) -> Table:
    """`Total of 12 items` could be an SKU, but not as the last row and the sum of all others."""
    if table.frame.height < 2 or not re.search(r"(?i)total|sum|gesamt", table["sku"][-1] or ""):
        return table
    quantities = whole_numbers(table, "quantity")
    is_sum = quantities[-1] == quantities[:-1].sum()
    return table.without((table["line"] == table["line"][-1]) & is_sum, "totals")
