import gzip
from datetime import datetime, time

import polars as pl
import pytest

from scenarios import ScenarioError
from scenarios.tables import TableOptions, read_log

CLEAN = "time,type,sku,dock\n0,store,007,I1\n12.5,store,juice,I2\n1250,retrieve,007,O1\n"
ORDERS = [(0, 0, "007", "I1", None), (12.5, 0, "juice", "I2", None), (1250, 1, "007", None, "O1")]
HEADER, *ROWS = CLEAN.splitlines()


def orders(log):
    def names(table, indices):
        return [table[index] if index >= 0 else None for index in indices]

    ends = names(log.places, log.origin), names(log.places, log.destination)
    return list(zip(log.time, log.type, names(log.skus, log.sku), *ends, strict=True))


def lines(*parts):
    return "\n".join(parts) + "\n"


SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace("12.5", "12,5").replace("1250", "1.250"),
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "quotes": "".join('"' + row.replace(",", '", "') + '"\n' for row in CLEAN.splitlines()),
    "case and spaces": CLEAN.replace(HEADER, " TIME, Type ,SKU,Dock").replace("store", " Store "),
    "title with commas": lines("Orders, March", "By: Stock, Ltd", "", CLEAN.replace(",", ";")),
    "empty rows": lines(HEADER, "", ROWS[0], ",,,", "  ", *ROWS[1:], ""),
    "unsorted": lines(HEADER, *reversed(ROWS)),
    "extra column": lines(HEADER + ",note", *(row + ',5" pipe' for row in ROWS)),
    "extra date": lines(HEADER + ",date", *(row + ",2026-03-01" for row in ROWS)),
    "report": lines(HEADER, "[s],,,", ROWS[0], HEADER, *ROWS[1:], "Total,,3,", "(3 rows)"),
    "other headers": CLEAN.replace(HEADER, "Timestamp,Order Type,Item No.,Door"),
    "kept zeros": CLEAN.replace("007", '="007"'),
    "units in cells": CLEAN.replace("12.5", "12.5 s").replace("\n0,", "\n0min,"),
    "clock": CLEAN.replace("\n0,", "\n0:00,")
    .replace("12.5", "0:00:12.5")
    .replace("1250", "0:20:50"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_log_reads_the_same_however_it_was_saved(write, spelling):
    assert orders(read_log(write(SPELLINGS[spelling].encode()))) == ORDERS


def test_lines_are_counted_across_chunks(write, monkeypatch):
    monkeypatch.setattr("scenarios.tables.sheets._CHUNK", 3)
    log = read_log(write(lines("Title", "", "", HEADER, ROWS[0], *[""] * 9, *ROWS[1:])))
    assert (orders(log), log.line.tolist()) == (ORDERS, [5, 15, 16])


def test_gzip_parquet_and_xlsx(write, workbook, tmp_path):
    frame = pl.read_csv(CLEAN.encode(), schema_overrides={"sku": pl.String})
    frame.write_parquet(tmp_path / "log [1].parquet")
    book = workbook(notes=[["Made in March"]], data=[[], frame.columns, *frame.rows()])
    packed = write(gzip.compress(CLEAN.encode()), "LOG.CSV.GZ")
    for path in (packed, tmp_path / "log [1].parquet", book):
        assert orders(read_log(path)) == ORDERS
    assert read_log(book).line.tolist() == [3, 4, 5]


def times(write, *cells, **options):
    text = lines("time;from;to", *(f"{cell};A;B" for cell in cells))
    return read_log(write(text), TableOptions(**options)).time.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ("2026-03-12 23:00:00", "2026-03-13T00:30"),
        ("2026-03-12T23:00:00Z", "2026-03-13T02:30:00.000+02:00"),
        ("2026-03-29 01:00 CET", "2026-03-29 03:30 CEST"),
        ("12.03.2026 23:00", "13.03.26 0:30"),
        ("12/3/2026 23:00", "13/3/2026 00:30"),
        ("3/12/2026 11:00 PM", "3/13/2026 12:30 AM"),
        ("Thu, 12 Mar 2026 23:00:00", "March 13, 2026 00:30"),
        ("2026/03/12 22:30", "2026/03/13"),
        ("20260312230000", "20260313003000"),
        ("1773356400", "1773361800"),
        ("1773356400000", "1773361800000"),
        ("46093,9583333333", "46094,0208333333"),
        ("3/4/2026 08:00", "3/4/2026 09:30"),  # one day, whichever it is
    ],
)
def test_timestamps_count_from_the_first_order(write, cells):
    assert times(write, *cells) == [0, 5400]


def test_time_0_can_be_midnight_on_the_local_clock(write):
    assert times(write, "2026-03-12T06:00+01:00", start="midnight") == [6 * 3600]


@pytest.mark.parametrize(
    ("cells", "settings", "expected"),
    [
        (("3/4/2026", "4/4/2026"), {"time_format": "day_first"}, [0, 86400]),
        (("3/4/2026", "4/4/2026"), {"time_format": "%m/%d/%Y"}, [0, 31 * 86400]),
        (("46093", "46094"), {"time_format": "spreadsheet"}, [0, 86400]),
        (("20260312", "20260313"), {"time_format": "%Y%m%d"}, [0, 86400]),
        (("0", "1,250"), {"decimal": ","}, [0, 1.25]),
        (("0", "1.250"), {"decimal": ","}, [0, 1250]),
    ],
)
def test_an_ambiguous_time_names_the_key_that_settles_it(write, cells, settings, expected):
    with pytest.raises(ScenarioError, match=next(iter(settings))):
        times(write, *cells)
    assert times(write, *cells, **settings) == expected


def test_date_and_time_in_two_columns(write, workbook):
    text = "Tag;Zeit;from;to\n12.03.2026;23:00;A;B\n13.03.2026;00:30;A;B\n"
    options = TableOptions(columns={"time": ["Tag", "Zeit"]})
    assert read_log(write(text), options).time.tolist() == [0, 5400]
    rows = [
        [datetime(2026, 3, day), clock, "A", "B"] for day, clock in ((3, time(23)), (4, time(1)))
    ]
    book = workbook(log=[["date", "time", "from", "to"], *rows])
    assert read_log(book).time.tolist() == [0, 7200]


def test_typed_timestamps_in_parquet(tmp_path):
    stamps = pl.Series([datetime(2026, 3, 29, 1), datetime(2026, 3, 29, 3, 30)])
    frame = pl.DataFrame({"time": stamps.dt.replace_time_zone("Europe/Berlin"), "sku": [7.0, 8.0]})
    frame.with_columns(type=pl.lit("store")).write_parquet(tmp_path / "log.parquet")
    log = read_log(tmp_path / "log.parquet")
    assert (log.time.tolist(), log.skus) == ([0, 5400], ("7", "8"))


def test_a_unit_in_the_header_counts(write):
    assert read_log(write("Time (min),from,to\n2,A,B\n")).time.tolist() == [120]


def test_own_headers_words_and_encoding(write):
    text = "Zeit;Bewegung;Ware\n0;101;Käse\n5;Zählung;Käse\n9;601;Käse\n"
    options = TableOptions(
        columns={"time": "zeit", "type": "Bewegung", "sku": "Ware"},
        types={"store": "101", "retrieve": ["601"], "ignore": "zählung"},
        encoding="cp1252",
    )
    log = read_log(write(text.encode("cp1252")), options)
    assert orders(log) == [(0, 0, "Käse", None, None), (9, 1, "Käse", None, None)]
    assert log.notes == ("table.csv: left out rows of the types to ignore (line 3)",)


def test_quantities_ids_groups_deadlines_and_priorities(write):
    text = """\
        id,time,type,sku,quantity,group,due,priority
        A,2026-03-12 08:00,retrieve,x,2,T1,2026-03-12 08:45,1
        B,2026-03-12 09:00,store,x,0,,,
        C,2026-03-12 09:00,store,x,1,,,
    """
    log = read_log(write(text))
    assert log.ids == ("A-1", "A-2", "C")
    assert (log.groups, log.group.tolist()) == (("T1",), [0, 0, -1])
    assert log.due.tolist() == pytest.approx([2700, 2700, float("nan")], nan_ok=True)
    assert log.priority.tolist() == [1, 1, 0]
    assert "quantity of 0 (line 3)" in log.notes[0]


def test_a_deadline_with_a_unit_counts_from_release(write):
    assert read_log(write("time,from,to,due\n7200,A,B,45min\n")).due.tolist() == [9900]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", None, "empty"),
        (HEADER, None, "no orders"),
        ("when,type,sku\n0,store,a", 1, "columns: {time:"),
        ("time,type,item,article\n0,store,a,b", 1, "could each be the sku"),
        (CLEAN + "\n9,count,a,I1", 6, "'count'.*types"),
        (CLEAN + ",store,a,I1", 5, "time is missing"),
        (CLEAN + "inf,store,a,I1", 5, "'inf'"),
        (CLEAN + "-5,store,a,I1", 5, "0 or more"),
        (CLEAN + "9,store,,I1", 5, "needs its SKU"),
        (CLEAN + "9,store,4.00638E+12,I1", 5, "rounded"),
        (CLEAN + "9,move,,", 5, "a move needs"),
        (CLEAN + "9,store,a,b,I1", 5, "more cells"),
        (CLEAN + '9,store,"a,I1\n10,store,b,I1', 5, "quote"),
        (CLEAN + '9,store,"a\nb",I1\nsoon,store,b,I1', 7, "'soon'"),
        ("time,type,sku,quantity\n0,store,a,1.5", 2, "whole number"),
        ("time,from,to\n22:00,A,B\n23:00,A,B\n01:00,A,B", 4, "passes midnight"),
        ("time,from,to\n2026-03-01 08:00Z,A,B\n2026-03-01 09:00,A,B", 3, "no time zone"),
        ("time,from,to\n2026-02-28,A,B\n2026-02-30,A,B", 3, "2026-02-30"),
        ("time,from,to\n26-03-12,A,B\n26-03-13,A,B", 2, "year may come first"),
        ("time,from,to\n2026-12-03,A,B\n13/03/2026,A,B", 2, "swapped"),
        ("date,time,from,to\n2026-03-01,5,A,B\n2026-03-02,9,A,B", 2, "time of day"),
        ("time,from,to,due\n7200,A,B,2700", 2, "before its order"),
        ("time,type,sku\n0,store,Käse".encode("cp1252"), 2, "encoding"),
        (CLEAN.encode("utf-16"), None, "encoding"),
    ],
)
def test_a_bad_log_is_refused_with_its_line(write, text, line, words):
    path = write(text)
    with pytest.raises(ScenarioError, match=words) as refusal:
        read_log(path)
    assert (refusal.value.file, refusal.value.line) == (path, line)


def test_a_spreadsheet_error_is_not_taken_for_an_empty_cell(workbook):
    book = workbook(log=[["time", "type", "sku", "quantity"], [0, "store", "a", "#N/A"]])
    with pytest.raises(ScenarioError, match="#N/A"):
        read_log(book)


def test_two_worksheets_of_orders_need_a_choice(workbook):
    header = ["time", "from", "to"]
    book = workbook(March=[header, [1, "A", "B"]], April=[header, [2, "A", "B"]])
    with pytest.raises(ScenarioError, match="`sheet`"):
        read_log(book)
    assert read_log(book, TableOptions(sheet="april")).time.tolist() == [2]


def test_the_public_log(public):
    log = read_log(public / "wepa" / "orders.csv.gz")
    assert (len(log.time), len(log.skus), log.notes) == (411_830, 122, ())
