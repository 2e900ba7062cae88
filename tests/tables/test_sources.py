import gzip
import subprocess
import sys
from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest

from tenfold.errors import TenfoldError
from tenfold.tables import limits, open_table, read

FRAME = pl.DataFrame({"age": [17, 30, None], "home region": ["North", "South", "North"]})


def test_frames_of_every_library_read_alike():
    for source in (FRAME.lazy(), FRAME.to_arrow(), FRAME.to_pandas(), open_table(FRAME)):
        assert read(source).rows() == FRAME.rows()


def test_pandas_types():
    frame = pd.DataFrame(
        {
            "whole": pd.array([1, None], dtype="Int64"),
            "flag": pd.array([True, None], dtype="boolean"),
            "level": pd.Categorical([1, 2]),
            "mixed": [1.5, " "],
            "at": pd.to_datetime(["2024-01-01 12:00", None]).tz_localize("Europe/Berlin"),
            "day": [date(2024, 1, 1), None],
            7: [10**20, 1],
        },
        index=pd.Index(["a", "b"], name="id"),
    )
    moment = datetime(2024, 1, 1, 11)
    assert read(frame).columns == ["id", *map(str, frame.columns)]
    assert read(frame).rows() == [
        ("a", 1, True, "1", 1.5, moment, date(2024, 1, 1), str(10**20)),
        ("b", None, None, "2", None, None, None, "1"),
    ]


def test_heavy_libraries_are_not_needed(save):
    path = save("a,b\n1,2\n")
    script = f"""
import sys
sys.modules["pyarrow"] = None
from tenfold.tables import read
read({str(path)!r})
assert not {{"pandas", "fastexcel", "xlsxwriter", "charset_normalizer", "scipy"}} & set(sys.modules)
import pandas
print(read(pandas.DataFrame({{"a": ["x", None]}})).rows())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[('x',), (None,)]", done.stderr


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_path_is_neither_a_pattern_nor_a_partition(tmp_path, suffix):
    (tmp_path / "k=9").mkdir()
    for stem, frame in (("s[1]", FRAME), ("s1", FRAME.head(1))):
        getattr(frame, f"write_{suffix}")(tmp_path / "k=9" / f"{stem}.{suffix}")
    assert read(tmp_path / "k=9" / f"s[1].{suffix}").equals(FRAME)


def test_a_folder_of_parquet_files(tmp_path):
    folder = tmp_path / "k=9"
    for year in (2023, 2024):
        (folder / f"year={year}").mkdir(parents=True)
        FRAME.write_parquet(folder / f"year={year}" / "part.parquet")
    (folder / "_SUCCESS").touch()
    assert read(folder).rows() == [(*row, year) for year in (2023, 2024) for row in FRAME.rows()]
    FRAME.drop("age").write_parquet(folder / "other.parquet")
    with pytest.raises(TenfoldError, match="not parts of one table"):
        read(folder)


def test_json_lines(save):
    lines = '{"id": 90000000000000000001, "at": {"city": "Köln"}, "n": 1}\n\n{"n": 2.5, "id": 7}\n'
    frame = read(save(lines, "rows.jsonl"))
    assert frame.columns == ["id", "at.city", "n"]
    assert frame.rows() == [("90000000000000000001", "Köln", 1), ("7", None, 2.5)]
    assert read(save('[{"a": 1},\n {"a": "A17"}]', "rows.json"))["a"].to_list() == ["1", "A17"]
    assert read(save('{"a": "cut \\ud83d"}', "rows.jsonl")).item() == "cut ?"
    assert read(save('{"cut \\ud83d": 1}', "rows.jsonl")).columns == ["cut ?"]
    assert read(save('{"a": 9007199254740993}\n{"a": "?"}', "rows.jsonl"))["a"][0] == 2**53 + 1
    with pytest.raises(TenfoldError, match="Line 2 of rows"):
        read(save('{"a": 1}\n{"a": ', "rows.jsonl"))


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("\"it's\" = 'North'", [0, 1, 2]),
        ("\"it's\" <> 'north'", [3, 4]),
        ("\"it's\" IN ('o''hare', 'SOUTH')", [3, 4]),
        ("lower(\"it's\") = 'north' OR \"it's\" IS NULL", [0, 1, 2, 5]),
        ("\"it's\" = 'North' AND \"it's\" <> 'north'", [0, 2]),
        ("\"it's\" LIKE 'No%'", [0]),
    ],
)
def test_where_takes_any_spelling_of_a_value(where, kept):
    table = {"n": range(6), "it's": ["North", " north", "NORTH", "South", "O'Hare", None]}
    assert read(pl.DataFrame(table), where=where)["n"].to_list() == kept


@pytest.mark.parametrize("dtype", [pl.Int8, pl.UInt32, pl.UInt64])
def test_where_does_not_wrap_around(dtype):
    table = pl.DataFrame({"a": [100, 1], "b": [120, 0]}).cast(dtype)
    assert read(table, where="a - b < 0 AND a * b = 12000").rows() == [(100, 120)]


def test_where():
    assert read(FRAME, where="AGE >= 18").rows() == [(30, "South")]
    assert read(FRAME, where="\"home region\" = 'North' AND age IS NULL").height == 1
    days = pl.DataFrame({"day": ["31/01/2024", "01/02/2024"]})
    assert read(days, where="day > '2024-01-31'").item() == date(2024, 2, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "agee > 1"}, 'Did you mean "age"'),
        ({"where": "age >"}, "cannot be applied"),
        ({"where": "age + 1"}, "not true or false"),
        ({"where": "age > 99"}, "keeps no row"),
        ({"separator": "::"}, "--separator"),
        ({"decimal": ";"}, "--decimal"),
        ({"header_row": 0}, "counted from 1"),
        ({"header_row": 1, "no_header": True}, "contradict"),
        ({"date_format": "dd/mm/yyyy"}, "strftime"),
        ({"types": {"age": "numbr"}}, 'Did you mean "number"'),
        ({"types": {"height": "number"}}, "--type"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(TenfoldError, match=message):
        read(FRAME, **options)


def test_an_unknown_keyword_is_a_type_error_and_none_is_not_given():
    with pytest.raises(TypeError, match="separator"):
        read(FRAME, seperator=";")
    assert read(FRAME, sheet=None, types=None, where=None).equals(FRAME)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\xef\xbb\xbf", "is empty"),
        ("a.csv", b",,\n,,\n", "is empty"),
        ("a.csv.gz", gzip.compress(b"a,b\n1,2\n")[:-9], "cannot be read"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.xlsx", b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        ("a.xls", b"<html><table>", "not a table"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(255)), "not text"),
    ],
)
def test_a_damaged_file_is_named(save, name, content, message):
    with pytest.raises(TenfoldError, match=f"{name}.* {message}"):
        read(save(content, name))


def test_a_missing_file_suggests_its_neighbour(save):
    with pytest.raises(TenfoldError, match=r"Did you mean .*table\.csv"):
        read(save("a\n1\n").with_name("tabel.csv"))


def test_a_file_that_unpacks_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(TenfoldError, match="unpacks to more than 1 MiB"):
        read(save(gzip.compress(b"1\n" * 2**20)))


@pytest.mark.parametrize(
    ("name", "shape", "column", "last"),
    [
        ("formats/AirQualityUCI.csv", (9357, 15), "AH", 0.5028),
        ("formats/AirQualityUCI.csv", (9357, 15), "Date", date(2005, 4, 4)),
        ("formats/azodyn_cp1252.csv", (188, 20), "Variété", "NF"),
        ("formats/montreal_bikes_latin1.csv", (310, 10), "Date", date(2012, 11, 5)),
        ("formats/deaths.xls", (10, 6), "Date of death", date(2016, 12, 25)),
        ("formats/deaths.xlsx", (10, 6), "Has kids", False),
        ("formats/type-me.xlsx", (10, 2), "maybe boolean?", "False"),
        ("formats/airline.arff", (144, 2), "Date", date(1960, 12, 1)),
        ("formats/labor.arff", (57, 17), "class", "good"),
        ("formats/medical-sparse.arff", (978, 1494), "-", "1"),
        ("formats/soybean.arff", (683, 36), "class", "herbicide-injury"),
        ("formats/supermarket.arff", (4627, 217), "total", "high"),
        ("formats/vote.arff", (435, 17), "Class", "republican"),
        ("tables/Fundraising.csv", (3120, 24), "Row Id", 3120),
        ("tables/Telco-Customer-Churn.csv", (7043, 21), "TotalCharges", 6844.5),
        ("tables/DMAddins_SampleData.xlsx", (1000, 13), "ID", 12121),
        ("tables/adult.test", (16281, 15), "column_3", 182148),
    ],
)
def test_public_files_need_no_options(data, name, shape, column, last):
    frame = read(data / name)
    assert (frame.shape, frame[column][-1]) == (shape, last)


def test_a_plain_file_is_read_without_numpy(save):
    code = "import sys, tenfold; tenfold.read(sys.argv[1]); print('numpy' in sys.modules)"
    path = save("day,amount,note\n" + "2024-01-31,1.5,\n2024-02-01,NA,late\n" * 100)
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "False\n"
