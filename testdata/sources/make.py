"""Writes the files of this folder with pandas, pyarrow and openpyxl. All the data are made up.

    "$(.ci/python)" testdata/sources/make.py testdata/sources
"""

import datetime as dt
import decimal
import sys
import uuid
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def loans(rows: int = 150) -> pd.DataFrame:
    """Returns a table with blanks, dates, truth values and codes too long for a float64."""
    rng = np.random.default_rng(1)
    branch = rng.integers(0, 4, rows)
    table = pd.DataFrame({
        "amount": rng.uniform(1, 900, rows).round(3),
        "rate": rng.uniform(0, 0.2, rows).round(4).astype("float32"),
        "children": pd.array(rng.integers(0, 4, rows), dtype="Int64"),
        "region": rng.choice(["north", "south", "São Paulo", 'a "big", far one'], rows),
        "insured": pd.array(rng.random(rows) < 0.4, dtype="boolean"),
        "opened": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), unit="D"),
        "last_seen": pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.integers(0, 10**7, rows), unit="s"),
        "branch_code": [str(9007199254740992001 + int(b)) for b in branch],
    })
    loss = table.amount / 300 + 10 * table.rate + table.children / 2 - table.insured + branch % 2
    loss += (table.region == "north") + (table.opened.dt.year - 2021) + table.last_seen.dt.hour / 12
    for name in table.columns:
        table.loc[rng.random(rows) < 0.06, name] = None
    table["loss"] = (loss.astype(float) + rng.normal(0, 0.1, rows)).round(3)
    return table


def write_loans(folder: Path) -> None:
    table = loans()
    table.to_csv(folder / "loans.csv", index=False)
    table.to_parquet(folder / "loans.parquet", row_group_size=100)
    # These two have no float32, and would show the digits of its error.
    table["rate"] = table.rate.astype(float).round(4)
    table.to_json(folder / "loans.jsonl", orient="records", lines=True, date_format="iso")
    table.to_excel(folder / "loans.xlsx", index=False)


def write_types(folder: Path) -> None:
    """Writes each type of Parquet, and each compression, as a value, a null and another value."""
    d, moment = decimal.Decimal, dt.datetime(2024, 2, 29, 13, 30, 15, 250000)
    columns = {
        "int8": (pa.int8(), -8, 7), "uint32": (pa.uint32(), 4_000_000_000, 1),
        "int64": (pa.int64(), -(2**53) - 1, 5), "uint64": (pa.uint64(), 2**64 - 1, 0),
        "half": (pa.float16(), np.float16(-1.5), np.float16(2**-24)), "single": (pa.float32(), 0.1, float("nan")),
        "short": (pa.decimal128(5, 3), d("1.234"), d("-0.050")),
        "long": (pa.decimal128(38, 18), d("-1234.5"), d("0.25")),
        "code": (pa.decimal128(30, 0), d("123456789012345678901234567890"), d(-3)),
        "date": (pa.date32(), dt.date(1960, 3, 1), dt.date(2024, 2, 29)),
        "millis": (pa.timestamp("ms"), moment, dt.datetime(1969, 12, 31)),
        "nanos": (pa.timestamp("ns", "UTC"), moment, dt.datetime(2000, 1, 1)),
        "clock": (pa.time64("us"), dt.time(9, 30), dt.time(23, 59, 59, 500000)),
        "uuid": (pa.uuid(), uuid.UUID(int=1).bytes, uuid.UUID(int=2**127).bytes),
        "nothing": (pa.null(), None, None), "list": (pa.list_(pa.int64()), [1, 2], []),
        "record": (pa.struct([("a", pa.int64()), ("b", pa.string())]), {"a": 1}, {"b": "x"}),
        "bytes": (pa.binary(2), b"ab", b"cd"), "flag": (pa.bool_(), True, False), "word": (pa.string(), " yes ", "no"),
    }
    table = pa.table({name: pa.array([a, None, b], kind) for name, (kind, a, b) in columns.items()})
    codecs = ["snappy", "gzip", "zstd", "brotli", "lz4", "none"]
    compression = {name: codecs[i % len(codecs)] for i, name in enumerate(columns)}
    common = {"compression": compression, "store_schema": False, "write_statistics": False}
    pq.write_table(table, folder / "types.parquet", **common)
    pq.write_table(table, folder / "types.v2.parquet", data_page_version="2.0", use_dictionary=False,
                   store_decimal_as_integer=True, use_deprecated_int96_timestamps=True, **common)

    local = pd.to_datetime(["2024-01-15 09:00", "2024-07-15 09:00"])
    zoned = pd.DataFrame({"berlin": local.tz_localize("Europe/Berlin"), "fixed": local.tz_localize("-03:30"), "y": [1, 2]}, index=["a", "b"])
    zoned.to_parquet(folder / "zones.parquet")


def write_report(folder: Path) -> None:
    """Writes a workbook as a person would lay it out."""
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Old", "hidden"
    book.active.append(["not", "this"])
    book.create_sheet("Empty")
    sales = book.create_sheet("Sales")
    for row in [["Sales by day"], [], ["day", "opens", "share", "price", "note", "units"],
                [dt.date(2024, 1, 31), dt.time(9, 30), 0.07, 1234.5678, "1,5", 3],
                [dt.date(2024, 2, 1), dt.time(10), 0.5, 1.234, "#N/A", 4],
                [dt.date(2024, 2, 2), dt.time(9, 30), None, "=D4+D5", "2,25", 5],
                ["Total", None, None, None, None, 12]]:
        sales.append(row)
    for row in sales.iter_rows(min_row=4, max_row=6):
        row[0].number_format, row[2].number_format, row[3].number_format = "d mmm", "0%", '#,##0 "days"'
    offset = book.create_sheet("Offset")
    for i, row in enumerate([["x", "y"], [1, "a"], [2, "b"], [3, "a"]]):
        for j, value in enumerate(row):
            offset.cell(3 + i, 3 + j, value)
    book.active = 2
    book.save(folder / "report.xlsx")


if __name__ == "__main__":
    for write in write_loans, write_types, write_report:
        write(Path(sys.argv[1]))
