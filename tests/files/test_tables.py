import csv
import gzip
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios import ScenarioError, limits
from scenarios.tables import read_log, read_matrix, read_stock
from scenarios.tables.cells import as_text, from_text
from scenarios.tables.lookalikes import lookalike_notes
from scenarios.tables.source import read_bytes


@pytest.mark.parametrize(
    "text",
    [
        "sku,quantity,location\n007,1250,r0c4\njuice,12,\n",
        "Stock on 1 March\n\nLocation;Qty;SKU\nr0c4;1.250;007\n-;12;juice\n;1.262;Total\n",
        'sku,quantity,location\n007,"1,250",r0c4\nnone left,0,\n,,r0c9\njuice,12,NULL\n',
        "sku,quantity,location\n007,1250,r0c4\njuice,12,\nTotal of 2 items,1262,\n",
        "sku\tquantity\tlocation\n007\t1 250,00\tr0c4\njuice\t12,00\t\n",
    ],
)
def test_a_stock_list_reads_the_same_however_it_was_saved(write, text):
    rows = [(row.sku, row.quantity, row.location) for row in read_stock(write(text)).rows]
    assert rows == [("007", 1250, "r0c4"), ("juice", 12, None)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sku;quantity\na;1,000\nb;2,000", "decimal"),
        ("sku,quantity\na,1,250", "more cells"),
        ("sku,quantity\na,-1", "0 or more"),
        ("sku,quantity\na,", "quantity is missing"),
        ("sku,quantity\n,4", "SKU is missing"),
        ("sku,Menge\na,4", "columns: {quantity"),
    ],
)
def test_a_bad_stock_list_is_refused(write, text, words):
    with pytest.raises(ScenarioError, match=words):
        read_stock(write(text))


def test_skus_that_a_spreadsheet_changed_are_pointed_out():
    assert "'007' / '7'" in lookalike_notes(["007", "juice", "7"])[0]
    assert lookalike_notes(["7", "70", "7"]) == []


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,,12,4.5\nB,1,,\n",
        "Loads an hour\n\nfrom/to;A;B;C;Total\nA;-;12;4,5;16,5\n\nB;1;x;0;1\nTotal;1;12;4,5;17,5\n",
        ",,,,\n,,A,B,C\n,A,0,12/h,4.5/h\n,B,1/h,0,0\n",
        ",A,B,C,Notes\nA,,12,4.5,peak\nB,1,,,\n",
        "From,To,Rate\nA,B,12\nA,C,4.5\nB,A,1\n",
        "from,to,rate (loads/day)\nA,B,288\nA,C,108\nB,A,24\n",
    ],
)
def test_a_matrix_runs_from_row_to_column(write, text):
    flows = {(f.origin, f.destination): f.per_hour for f in read_matrix(write(text)).flows}
    assert flows == pytest.approx({("A", "B"): 12, ("A", "C"): 4.5, ("B", "A"): 1})


def test_stations_in_a_matrix_may_be_numbers(write):
    [flow] = read_matrix(write("Plan 7\n,101,102\n101,,5\n102,,\n")).flows
    assert (flow.origin, flow.destination, flow.per_hour, flow.line) == ("101", "102", 5, 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",A,B\nA,,\nB,,", "fill in"),
        (",A,B\nA,,-2", "'-2'"),
        (",A,B\nA,,some", "'some'"),
        (",A,B\nA,,1\nA,,2", "twice"),
        (",A,B\nA,,1,5", "no destination"),
    ],
)
def test_a_bad_matrix_is_refused(write, text, words):
    with pytest.raises(ScenarioError, match=words):
        read_matrix(write(text))


def test_only_what_a_spreadsheet_would_run_is_quoted():
    for name in ("=1+1", "@SUM(A1)", "-2+3", "+x", "\t=1", " =1"):
        assert as_text(name) == "'" + name
    for name in ("r0c4", "A-1", "007", "-5", "1e-3", "O'Neil", "'s-Hertogenbosch", "a=b", ""):
        assert as_text(name) == name


@settings(max_examples=200)
@given(st.text("'=-+@ a1\t", max_size=5))
def test_quoting_can_be_undone(name):
    assert from_text(as_text(name)) == name


def test_names_that_we_wrote_are_read_back(tmp_path):
    names = ["=cmd", "-18C", 'a "b", c', "'quoted"]
    with (tmp_path / "stock.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["sku", "quantity"], *([as_text(n), 1] for n in names)])
    assert [row.sku for row in read_stock(tmp_path / "stock.csv").rows] == names


def test_the_size_limit_holds_for_what_is_unpacked(write):
    path = write(gzip.compress(b"0" * 1001), "log.csv.gz")
    assert len(read_bytes(path, limits.Limit(1001, "bytes"))) == 1001
    with pytest.raises(ScenarioError, match="limit of 1,000 bytes"):
        read_bytes(path, limits.Limit(1000, "bytes"))


def test_quantities_count_towards_the_limit_on_orders(write):
    with pytest.raises(ScenarioError, match=limits.ORDERS.refusal):
        read_log(write("time,type,sku,quantity\n0,store,a,2000000000\n"))


def test_one_very_wide_row_is_refused(write):
    with pytest.raises(ScenarioError, match=limits.PADDING_CELLS.refusal):
        read_stock(write("sku,quantity\n" + "a,1\n" * 5000 + "," * 4000))


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.most:,} | {limit.what} |" in manual


def test_a_stray_cell_in_a_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sku")
        sheet.write("XFD9000", "x")
    with pytest.raises(ScenarioError, match=limits.SHEET_CELLS.refusal):
        read_stock(tmp_path / "far.xlsx")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv.gz", "a.json", "a.xls", "a.csv"])
@pytest.mark.parametrize("read", [read_log, read_stock, read_matrix])
def test_a_damaged_file_is_refused(write, read, name):
    for content in (b"", b"PK\x03\x04 broken", bytes(range(256))):
        with pytest.raises(ScenarioError):
            read(write(content, name))


CELLS = [
    "",
    "0",
    "1,5",
    "1.000",
    "-1",
    "1e400",
    "store",
    "move",
    "a",
    '"',
    "3/4/26",
    "8:00",
    "Total",
]
CELLS += ["2026-03-01 08:00", "2026-03-01T08:00+01:00", "5min", "-", "#", "٣", "99999999999999"]
HEADERS = ["time", "date", "type", "sku", "from", "to", "quantity", "due", "id", "priority", "rate"]


@settings(max_examples=80)
@given(st.data())
def test_any_table_is_read_or_refused(tmp_path_factory, data):
    extra = data.draw(st.lists(st.sampled_from(HEADERS), max_size=3, unique=True))
    header = list(dict.fromkeys(["time", "from", "to", *extra]))
    row = st.lists(st.sampled_from(CELLS), min_size=len(header), max_size=len(header))
    rows = data.draw(st.lists(row, max_size=2))
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(";".join, [header, *rows])), "utf-8")
    for read in (read_log, read_stock, read_matrix):
        try:
            result = read(path)
        except ScenarioError as error:
            result = error
        assert result.file == path if isinstance(result, ScenarioError) else result
