from functools import partial

import polars as pl
import pytest

from tenfold import TenfoldError
from tenfold.tables import open_table, sparing

HEADER = "id,region,note,amount,weight"
ROWS = [f"{n},r{n % 3},words {n % 7},{n % 50},1.{100 + n % 800}" for n in range(1, 6001)]
TOTAL = sum(n % 50 for n in range(1, 6001))


def changed(**rows):
    return [HEADER, *(rows.get(f"r{at}", row) for at, row in enumerate(ROWS))]


FILES = {
    "plain": changed(),
    "short and long": changed(r5000="1,r1,5,1.5", r5001="1,r1,a,b,5,1.5"),
    "long": changed(r5500="1,r1,a,b,5,1.5"),
    "short at the end": changed(r5999="1,r1,a,5"),
    "empty cells": changed(r5000=",,,,"),
    "empty line": changed(r5000=""),
    "only needed cells empty": changed(r5000="1,,a,,1.5"),
    "header again": changed(r5000=HEADER),
    "quotes": changed(r5000='1,r1,"a,b",5,1.5'),
    "title": ["Sales,,,,", *changed()],
    "total": [*changed(), f"Total,all,all,{TOTAL},0"],
    "bare total": [*changed(), f",,,{TOTAL},"],
    "note": [*changed(), "Source: our shop,,,,"],
    "no header": ROWS,
    "unnamed index": [HEADER.removeprefix("id"), *ROWS],
    "unnamed index, header again": [f",{HEADER[3:]}", *ROWS[:5000], f",{HEADER[3:]}", *ROWS],
    "years as names, header again": ["1,2,3,4", *["5,6,7,9"] * 5000, "1,2,3,4", *["5,6,7,9"] * 50],
    "blank in the last row": changed(r5999="1,r1,a,5,"),
    "quoted and short": changed(r5000='1,r1,"a,b",5'),
    "quoted lines": changed(r5000='1,r1,"a\nb",5,1.5'),
    "joined rows": changed(r5000='1,r1,"a,5,1.5', r5001='1,r1,3",5,1.5'),
    "stray quote": changed(r5000='1,r1,3" pipe,5,1.5'),
}


def outcome(path, *reader, **options):
    try:
        table = open_table(path, (), *reader, **options)
    except TenfoldError as error:
        return str(error)
    return table.height, table.frame.schema, table.frame.rows(), table.notices


@pytest.fixture(autouse=True)
def every_file_is_long(monkeypatch):
    monkeypatch.setattr(sparing, "_LEAST_BYTES", 0)
    monkeypatch.setattr(sparing, "_MOST_SHARE_READ_TWICE", 1)


@pytest.fixture(params=[["Region", "amount"], None], ids=["some columns", "all columns"])
def reader(request):
    return partial(sparing.read_sparingly, request.param)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("between", "end"), [("\n", "\n"), ("\r\n", "")])
def test_it_gives_what_the_full_reader_gives(reader, tmp_path, name, between, end):
    (path := tmp_path / "t.csv").write_bytes((between.join(FILES[name]) + end).encode())
    assert outcome(path, reader) == outcome(path)


def test_a_doubled_carriage_return_is_no_cell(reader, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("\r\r\n".join(changed(r5000="1,r1,a,5,")).encode())
    assert outcome(path, reader) == outcome(path)
    assert open_table(path, (), reader).saved("weight")[5000] is None


LATE = ["007", "+4915112345678", "A17", "9" * 20, "1e5", "2.6", " 5", " ", "", "NA", "nan", "1e400"]


@pytest.mark.parametrize("cell", LATE)
def test_one_late_cell_decides_as_it_does_in_the_full_reader(reader, save, cell):
    path = save("\n".join(changed(r5000=f"1,r1,a,{cell},{cell}")).replace(",1.", ",0."))
    assert outcome(path, reader) == outcome(path)


def test_plain_numbers_are_not_held_as_text_unless_they_are_declared(reader, save):
    path = save("\n".join(changed()))
    assert open_table(path, (), reader).saved("amount").dtype == pl.Int64
    assert open_table(path, (), reader, types={"Amount": "text"}).saved("amount").dtype == pl.String


def test_other_columns_are_read_late_and_never_from_a_changed_file(tmp_path):
    reader = partial(sparing.read_sparingly, ["Region", "amount"])
    (path := tmp_path / "t.csv").write_text("\n".join(changed()))
    table = open_table(path, (), reader, where="id > 2")
    path.write_text(HEADER)
    assert table.column("amount").sum() == TOTAL - 3
    with pytest.raises(TenfoldError, match="has changed"):
        table.column("note")
