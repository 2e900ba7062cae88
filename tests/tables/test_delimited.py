import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tenfold.errors import TenfoldError
from tenfold.tables import limits, open_table, read

CLEAN = "name,age,city\nZoë,31,Köln\nJosé,45,Málaga\nAnn,27,Leeds\nBo,60,Malmö\n"
ROWS = [("Zoë", 31, "Köln"), ("José", 45, "Málaga"), ("Ann", 27, "Leeds"), ("Bo", 60, "Malmö")]
reusing_one_folder = settings(
    max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)

SAVED_OTHERWISE = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "  "),
    "comma and space": CLEAN.replace(",", ", "),
    "quotes after spaces": CLEAN.replace(",Leeds", ', "Leeds"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r", 2),
    "no last line end": CLEAN.strip(),
    "blank lines": CLEAN.replace("Ann", "\n  \n,,\nAnn") + "\n\n",
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "title": "Customers of 2024\n\n" + CLEAN,
    "title with separators": "Customers,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nBy,Ann\n\n" + CLEAN,
    "group names": "Person,,Place\n" + CLEAN,
    "units": CLEAN.replace("\n", "\n,years,\n", 1),
    "totals": CLEAN + "Total,163,\n",
    "totals and averages": CLEAN + "Total,163,\nAverage,40.75,\n",
    "unlabelled totals": CLEAN + ",163,\n",
    "footnote": CLEAN + "\nSource: the shop\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "header again": CLEAN.replace("Ann", "name,age,city\nAnn"),
}


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_a_file_saved_another_way_reads_the_same(save, way):
    frame = read(save(SAVED_OTHERWISE[way]))
    assert frame.columns == ["name", "age", "city"]
    assert frame.rows() == ROWS


@pytest.mark.parametrize("way", ["title", "units", "totals", "footnote", "header again"])
def test_skipped_text_is_reported(save, way):
    assert [n.code for n in open_table(save(SAVED_OTHERWISE[way])).notices] == ["rows_skipped"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("brand,price\nShell,1\nBP,2\nTotal,7\n", 3),
        ("id,age,rating\nA,3,Good\nB,4,Poor\nC,,Average\n", 3),
        ("id,age,income,rating\n1,3,5,Good\n2,4,6,Poor\n3,,7,Average\n", 3),
        ("a,b,c\n1,2,3\n2,3,4\n3,4,5\n6,9,12\n", 4),
        ("id,age,city,job\nA,1,x,y\nB,2,x,y\nC,,,\n", 3),
        ("id,age,city,job\nA,,,\nB,2,x,y\nC,3,x,y\n", 3),
        ("id,age\nA,about 3\nB,2\nC,3\nD,4\n", 4),
        ("a,b\nNA,NA\n1,2\n3,4\n", 3),
        ("a,b,c,d\n1,2,3,4\n", 1),
        ("7,,,\n1,5,3,8\n2,9,3,4\n4,4,1,1\n", 4),
    ],
)
def test_odd_rows_of_data_are_kept(save, text, rows):
    assert read(save(text)).height == rows


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("39,clerk,7.5\n50,cook,8\n", ["column_1", "column_2", "column_3"]),
        ("p,x,s\ne,x,s\np,b,s\ne,x,y\n", ["column_1", "column_2", "column_3"]),
        ("country,2019,2020\nPeru,3,4\nChad,5,6\n", ["country", "2019", "2020"]),
        ("0,1,2\n0.5,3,4\n0.7,5,6\n", ["0", "1", "2"]),
        (",a\n0,5\n1,6\n", ["column_1", "a"]),
        ("a,,c\nx,y,z\nu,v,w\n", ["a", "column_2", "c"]),
        ("a,a,a_2\n1,2,3\n", ["a", "a_3", "a_2"]),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 9 1\n', ["column_1", "a", "b"]),
        ("full name\nAnn Lee\nBo Ek\n", ["full name"]),
    ],
)
def test_column_names(save, text, names):
    assert read(save(text)).columns == names


def test_options_overrule_what_is_found(save):
    assert read(save("5,9\n1,2\n"), header_row=1).columns == ["5", "9"]
    assert read(save("a,b\nc,d\n1,2\n"), header_row=2).columns == ["c", "d"]
    assert read(save("a,b\nc,d\n"), no_header=True).height == 2
    assert read(save("a:b\n1:2\n"), separator=":").rows() == [(1, 2)]
    assert read(save("город\nИшим\n".encode("cp1251")), encoding="cp1251").item() == "Ишим"


def test_utf8_is_never_taken_for_another_encoding(save):
    assert read(save("id,mark\n1,✅✅a✅✅\n"))["mark"].item() == "✅✅a✅✅"


def test_one_column_of_decimal_commas(save):
    assert read(save("price\n1,5\n2,25\n"))["price"].to_list() == [1.5, 2.25]


def test_inch_marks_join_no_rows(save):
    frame = read(save('id,part\n1,pipe 3"\n2,nut\n3,pipe 5"\n4,bolt\n'))
    assert frame["part"].to_list() == ['pipe 3"', "nut", 'pipe 5"', "bolt"]


@pytest.mark.parametrize("before", [2, 300])
@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("row", ["1,2", "1", "1,2,3,4", '1,"2,3'])
def test_a_broken_row_is_named_by_its_line(save, row, before, after):
    text = "a,b,c\n" + '7,"8,",9\n' * before + f"{row}\n" + "7,8,9\n" * after
    with pytest.raises(TenfoldError, match=f"Line {before + 2} of table.csv"):
        read(save(text))


def test_a_column_that_is_empty_throughout_may_lose_its_separator(save):
    assert read(save("a,b,c\n1,2,\n3,4\n5,6\n7,8\n"))["b"].to_list() == [2, 4, 6, 8]
    with pytest.raises(TenfoldError, match="Line 3"):
        read(save("a,b,c\n1,2,9\n3,4\n5,6\n7,8\n"))


def test_a_cell_past_the_limit_is_refused(save):
    for before in (0, 300):
        with pytest.raises(TenfoldError, match="more than 1,000,000 bytes"):
            read(save("a,b\n" + "1,x\n" * before + "2," + "x" * (limits.CELL_BYTES + 1)))


def test_too_many_columns_are_refused(save):
    with pytest.raises(TenfoldError, match="20,001 columns"):
        read(save("a," * limits.COLUMNS + "a\n"))


@reusing_one_folder
@given(
    cells=st.lists(
        st.lists(st.text('ab 1,;"\n\té', max_size=5), min_size=2, max_size=2), max_size=6
    ),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    plain_rows=st.sampled_from([3, 150]),
)
def test_what_the_csv_module_writes_comes_back(save, cells, separator, line_end, plain_rows):
    rows = [["5", "x", "y"]] * plain_rows + [["7", *pair] for pair in cells]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(
        [["n", "p", "q"], *rows]
    )
    found = open_table(save(text.getvalue())).cells.fill_null("").rows()
    assert [[c.lstrip(" ") for c in r] for r in found] == [[c.lstrip(" ") for c in r] for r in rows]


@reusing_one_folder
@given(st.lists(st.sampled_from([*'a1,"\n', "\r\n"]), max_size=12).map("".join))
def test_a_late_oddity_reads_as_an_early_one_does(save, ending):
    """Past the first rows Polars reads the file, and it must agree with the csv module."""

    def outcome(plain_rows):
        try:
            path = save("p,q\n" + "5,x\n" * plain_rows + f"6,{ending}\n7,z\n")
            cells = open_table(path, separator=",", header_row=1).cells.fill_null("")
        except TenfoldError:
            return None
        return [[cell.strip() for cell in row] for row in cells.rows()[plain_rows:]]

    assert outcome(300) == outcome(5)


@reusing_one_folder
@given(st.lists(st.sampled_from([*'a1.,;"\n\r\t -%\0é', "Total", "NA", "1/2/2024"]), max_size=30))
def test_any_text_gives_a_table_or_one_line(save, pieces):
    try:
        table = open_table(save("".join(pieces)))
        lines = [notice.message for notice in table.notices]
        assert table.frame.height == table.height
    except TenfoldError as error:
        lines = [str(error)]
    assert all(len(line.splitlines()) == 1 for line in lines)


def test_csv_spectrum(data):
    paths = sorted((data / "formats/csv-spectrum/csvs").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes())
        assert open_table(path).cells.fill_null("").to_dicts() == expected, path.name


@pytest.mark.parametrize("end", ["\x1a", "\r\n\x1a", "\r\n\x1a\r\n", "\r\n" + "\x1a" * 100])
def test_ctrl_z_ends_a_dos_file(save, end):
    assert read(save(f"a,b\r\nx,1\r\ny,2{end}")).rows() == [("x", 1), ("y", 2)]
