import _thread
import inspect
import json
import re
import threading
from datetime import date, datetime, timedelta
from functools import partial

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import TenfoldError
from tenfold.cli import main
from tenfold.patterns.spelling import spelled


def counts(source, **options):
    frame = spelled(tenfold.sequences(source, **options))
    return dict(zip(frame["sequence"], frame["count"], strict=True))


def two_events(first, second):
    return pl.DataFrame({"id": [1, 1], "time": [first, second], "item": ["a", "b"]})


@pytest.fixture(scope="module")
def dense():
    return [*np.random.default_rng(0).integers(0, 6, (60, 40)).tolist(), [-1], [-1], [-2]]


@pytest.mark.parametrize(
    ("file", "least", "rows"),
    [("zaki.txt", {"min_support": 0.4}, 18), ("spmf_SIGN.txt", {"min_count": 73}, 110_417)],
)
def test_reference_counts(data, file, least, rows):
    assert tenfold.sequences(data / "sequences" / file, **least).height == rows


def test_lists_may_mix_items_sets_blanks_and_spellings():
    histories = [["Tea", {"jam", "bun"}], ("tea ", [], None, ("jam", "jam")), [], ["Tea", 7]]
    assert counts(histories, min_support=0.5) == {"{Tea}": 3, "{jam}": 2, "{Tea} → {jam}": 2}
    assert "{Tea} → {jam}" not in counts(histories, min_count=2, next_visit=True)
    assert counts(np.array([[2, 10], [2, 10]])) == {"{2}": 2, "{10}": 2, "{2} → {10}": 2}


def test_seven_of_a_hundred_meet_seven_percent():
    assert "{a} → {b}" in counts([["a", "b"]] * 7 + [["c"]] * 93, min_support=0.07)


def test_more_histories_than_a_byte_counts():
    assert counts([[1, 200, 3]] * 700 + [[1, 3], [(3, 1)]], min_length=2, top=1) == {
        "{1} → {3}": 701
    }
    assert counts([[1, *[2] * 200, 3]] * 700, max_length=2)["{1} → {3}"] == 700


def test_a_history_too_long_for_the_table_of_distances():
    assert counts([["a", *"x" * 300, "b"]], max_length=2)["{a} → {b}"] == 1


@pytest.mark.parametrize(
    ("first", "second", "gap", "less"),
    [
        (0.1, 0.4, 0.3, 0.2999),
        (date(2024, 2, 27), date(2024, 3, 5), 7, "167h"),
        ("27.02.2024", "05.03.2024", "1 week", "6 days"),
        (datetime(2024, 1, 1, 9), datetime(2024, 1, 1, 10, 30), timedelta(hours=1.5), "89min"),
        ("9:58", "10:00:00", "2 mins", "119s"),
        (20240131, 20240201, 1, "23h"),
        ("009", "010", 1, 0.5),
    ],
)
def test_limits_include_their_ends(first, second, gap, less):
    events = two_events(first, second)
    assert "{a} → {b}" in counts(events, min_gap=gap, max_gap=gap, window=gap)
    assert "{a} → {b}" not in counts(events, max_gap=less)
    assert "{a} → {b}" not in counts(events, window=less)


def test_blank_rows_are_reported_and_odd_names_work(tmp_path):
    path = tmp_path / "events.csv"
    path.write_text("^a$;count;item\nAnn;2;1.10\n ann;10;1.1\n;3;5\nBob;;5\nCy;1;\n")
    heard = []
    frame = tenfold.sequences(path, id="^a$", time="COUNT", min_length=2, listener=heard.append)
    assert frame.rows() == [([["1.10"], ["1.1"]], 1, 0.5)]
    assert [notice.column for notice in heard[0].notices] == ["^a$", "count"]


def test_a_log_is_mined_by_clicks_or_by_visits(tmp_path):
    clicks = [("09:00:00", "/z"), ("09:00:00", "/a"), ("15:00:00", "/buy")]
    path = tmp_path / "access.log"
    line = '10.0.0.1 - - [05/Mar/2024:{} +0000] "GET {} HTTP/1.1" 200 5\n'
    path.write_text("".join(line.format(*click) for click in clicks))
    assert counts(path, min_length=2) == {"{/z} → {/a}": 1}
    assert "{/a} → {/buy}" in counts(path, visit_timeout=600)
    by_visit = counts(path, id="visitor", time="visit", next_visit=True, min_length=3)
    assert by_visit == {"{/a, /z} → {/buy}": 1}


@pytest.mark.parametrize(
    "options", [{"min_count": 5}, {"min_count": 5, "max_gap": 1, "rules": True}]
)
def test_an_empty_result_keeps_its_types(options):
    frame = tenfold.sequences([["a"], ["b"]], **options)
    assert (frame.height, frame.dtypes[0]) == (0, pl.List(pl.List(pl.String)))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "no events"),
        (["abc"], {}, "not a str"),
        ([[[["a"]]]], {}, "too deeply"),
        ([["a"]], {"id": "who"}, "no columns"),
        ([["a"]], {"max_gap": "2d"}, "with no unit"),
        ([["a"]], {"window": -1}, "0 or more"),
        ([["a"]], {"min_gap": 3, "max_gap": 2}, "nothing can follow"),
        ([["a"]], {"min_length": 3, "max_steps": 2, "max_step_items": 1}, "only 2 items"),
        ([["a"]], {"rules": True, "max_steps": 1}, "two steps"),
        (two_events("2024-01-01 09:00", "2024-01-02 09:00"), {"max_gap": 7}, "its unit"),
        (two_events("2024-01-01", "soon"), {}, '"soon" in row 2'),
        (two_events("01/02/2024", "02/01/2024"), {}, "--date-format"),
        (two_events(1, 2).rename({"id": "who"}), {}, "Give --id:"),
        (two_events(1, 2), {"id": "item"}, "three columns"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(TenfoldError, match=message):
        tenfold.sequences(source, **options)


def test_what_an_explosion_suggests_works(dense):
    mine = partial(tenfold.sequences, dense, max_results=50_000)
    with pytest.raises(TenfoldError, match="too many") as refusal:
        mine(min_count=2)
    support, length = re.findall(r"--(?:min-support|max-length) ([\d.]*\d)", str(refusal.value))
    assert mine(min_support=support).height > 500
    assert mine(min_count=2, max_length=int(length)).height > 500


def test_a_top_that_cannot_be_filled_says_so(dense):
    mine = partial(tenfold.sequences, dense, max_results=50_000)
    heard = []
    frame = mine(top=60_000, listener=heard.append)
    assert [notice.code for notice in heard[0].notices] == ["search_stopped"]
    assert frame.equals(mine(min_count=frame["count"].min()))


def test_an_interrupt_ends_the_search(dense):
    tenfold.sequences(dense, top=1)
    timer = threading.Timer(0.03, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        tenfold.sequences(dense, min_count=2)
    timer.join()


def test_the_command(tmp_path, capsys):
    path, out = tmp_path / "two.txt", tmp_path / "rules.csv"
    path.write_text("1 2 -1 3 -1 -2\n1 -1 2 -1 3 -1 -2\n")
    words = ["sequences", str(path), "--min-count", "2", "--next-visit", "--rules"]
    assert main([*words, "--out", str(out)]) == 0
    assert "1 rule in 2 histories" in capsys.readouterr().out
    assert pl.read_csv(out).rows() == [("{2}", "{3}", 2, 1, 1, 1)]
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"][0]["antecedent"] == [["2"]]


def test_every_keyword_is_an_option(capsys):
    main(["sequences", "--help"])
    shown = capsys.readouterr().out
    keywords = list(inspect.signature(tenfold.sequences).parameters)[1:-2]
    assert [name for name in keywords if f"--{name.replace('_', '-')}" not in shown] == []


def test_usual_column_names_need_no_option():
    heard = []
    columns = {"Customer ID": [7, 7], "OrderDate": [2, 1], "product": ["gas", "tent"]}
    orders = pl.DataFrame({"id": [1, 2], **columns, "qty": [1, -1]})
    frame = tenfold.sequences(orders.drop("id"), min_length=2, listener=heard.append)
    assert frame["sequence"].to_list() == [[["tent"], ["gas"]]]
    assert [notice.code for notice in heard[0].notices] == ["layout", "returns"]
    with pytest.raises(TenfoldError, match="Give --id:"):
        tenfold.sequences(orders)


def test_what_is_suggested_after_a_refusal_is_also_quick(monkeypatch):
    def suggested():
        with pytest.raises(TenfoldError, match="too many") as refusal:
            tenfold.sequences(histories, min_count=2, max_results=50_000)
        return float(re.search(r"--min-support (\d\.\d+)", str(refusal.value))[1])

    histories = np.random.default_rng(0).integers(10, size=(200, 30)).tolist()
    roomy = suggested()
    monkeypatch.setattr("tenfold.patterns.sequences.explosion._QUICK_LOAD", 0)
    assert suggested() > roomy


def test_times_of_day_may_have_twelve_hours():
    times = ["1:00 PM", "12:30:05 pm", "9:05AM"]
    events = pl.DataFrame({"id": 1, "time": times, "item": ["c", "b", "a"]})
    assert tenfold.sequences(events, min_length=3)["sequence"].to_list() == [[["a"], ["b"], ["c"]]]


@pytest.mark.parametrize("dtype", [pl.Int8, pl.UInt16])
def test_times_may_be_of_a_narrow_type(dtype):
    events = pl.DataFrame({"id": [1, 1], "time": pl.Series([9, 3], dtype=dtype), "item": [1, 2]})
    assert tenfold.sequences(events, min_count=1, min_length=2)["sequence"].to_list() == [
        [[2], [1]]
    ]
