import re
import signal
import threading
import time
from collections import Counter

import numpy as np
import pytest

import tenfold
from tenfold import TenfoldError
from tenfold.patterns.mining import miner

DENSE = (np.random.default_rng(0).random((200, 40)) < 0.7).astype(int)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("chess", {"min_count": 1918}, 254_944),
        ("chess", {"min_count": 2000, "closed": True}, 68_967),
        ("mushroom", {"min_count": 813}, 574_431),
        ("retail", {"min_count": 9}, 240_852),
        ("T10I4D100K", {"min_count": 20}, 129_875),
    ],
)
def test_published_counts_of_itemsets(data, name, options, expected):
    assert tenfold.itemsets(data / "baskets" / f"fimi_{name}.dat", **options).height == expected


def test_published_counts_of_rules(data):
    path = data / "baskets" / "groceries.csv"
    strong = tenfold.rules(path, min_support=0.001, min_confidence=0.8)
    assert (strong.height, (strong["confidence"] == 0.8).sum()) == (410, 39)
    assert tenfold.rules(path, min_support=0.006, min_confidence=0.25).height == 463


def test_an_item_counts_once_in_a_basket():
    frame = tenfold.rules([["tea", "jam", "jam"], ["tea"]], antecedents="tea")
    assert frame.select("consequent", "support", "confidence").rows() == [(["jam"], 0.5, 0.5)]


@pytest.mark.parametrize(
    "spelling", [str, float, lambda n: 10**9 + n, lambda n: f"é{n}" if n % 2 else n]
)
def test_more_items_than_the_shortcut_has_places_stay_apart(spelling):
    baskets = [[spelling(n), spelling(n // 2)] for n in range(2, 70_002)]
    counts = Counter(str(item).removesuffix(".0") for basket in baskets for item in basket)
    frame = tenfold.itemsets(baskets, min_count=1, max_length=1)
    assert {str(item): count for (item,), count, _ in frame.rows()} == counts


@pytest.mark.parametrize("items", [255, 256, 257])
def test_the_last_item_keeps_its_code(items):
    frame = tenfold.rules([[0, items - 1]], min_count=1)
    assert frame["consequent"].sort().to_list() == [[0], [items - 1]]


def test_a_dictionary_is_a_table_when_options_name_its_columns():
    orders = {"Order": [1, 1, 2], "time": [1, 2, 3], "what": ["tea", "jam", "tea"]}
    found = tenfold.itemsets(orders, basket="order", item="what", min_count=2)
    assert found.rows() == [(["tea"], 2, 1.0)]
    found = tenfold.sequences(orders, id="order", item="what", min_count=2)
    assert found.rows() == [([["tea"]], 2, 1.0)]


def test_thresholds_are_inclusive():
    baskets = [["a", "b"]] * 7 + [["c"]] * 93
    assert tenfold.itemsets(baskets, min_support=0.07).height == 4
    assert tenfold.itemsets(baskets, min_support="7.1%").height == 1
    assert tenfold.rules(baskets, min_count=7, min_lift=100 / 7).height == 2


def test_noise_gives_no_significant_rule_and_a_planted_one_is_found():
    matrix = np.random.default_rng(1).random((2000, 60)) < 0.05
    options = {"min_count": 2, "min_confidence": 0, "max_p": 0.05}
    assert tenfold.rules(matrix, **options, unadjusted=True).height > 100
    assert tenfold.rules(matrix, **options).is_empty()
    matrix[:60, :2] = True
    assert tenfold.rules(matrix, **options, by="p", top=2)["consequent"].sort().to_list() == [
        [0],
        [1],
    ]


def test_a_share_is_held_back_by_the_seed():
    first, again, other = (tenfold.rules(DENSE, test_share=0.25, seed=seed) for seed in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)
    left, right, count, *_, test_count, _, _, _ = first.row(0)
    assert count + test_count == DENSE[:, left + right].all(axis=1).sum()


@pytest.mark.parametrize("mine", [tenfold.itemsets, tenfold.rules])
def test_an_explosion_is_refused_with_remedies_that_work(mine):
    with pytest.raises(TenfoldError, match="too many") as error:
        mine(DENSE, min_count=1, max_results=20_000)
    support, length = re.search(
        r"--min-support (\S+) or --max-length (\d)", str(error.value)
    ).groups()
    assert mine(DENSE, min_support=support, max_results=20_000).height > 1000
    assert mine(DENSE, min_count=1, max_length=int(length), max_results=20_000).height > 100


def test_top_copes_with_countless_ties():
    frame = tenfold.itemsets([list(range(60))] * 2, max_results=10_000)
    assert frame["items"].list.len().to_list() == [1] * 60 + [2] * 40


@pytest.mark.skipif(signal.getsignal(signal.SIGINT) == signal.SIG_IGN, reason="Ctrl-C is ignored")
def test_ctrl_c_stops_the_threads():
    tenfold.itemsets(DENSE, closed=True)
    before = set(threading.enumerate())
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        tenfold.itemsets(np.tile(DENSE, (500, 1)), min_count=1, closed=True, max_results=3 * 10**6)
    for thread in set(threading.enumerate()) - before:
        thread.join(2)
        assert not thread.is_alive()
    assert time.monotonic() - start < 5


@pytest.mark.parametrize("closed", [False, True])
def test_counts_hold_where_long_bits_are_packed(closed):
    matrix = np.random.default_rng(0).random((6000, 16)) < 0.3
    counts = np.bincount(matrix @ 2 ** np.arange(16), minlength=2**16).reshape([2] * 16)
    for axis in range(16):
        counts = np.flip(np.flip(counts, axis).cumsum(axis), axis)
    counts, sets = counts.ravel(), np.arange(2**16)
    kept = (counts >= 5) & (sets > 0)
    for bit in 2 ** np.arange(16 * closed):
        kept &= (sets & bit > 0) | (counts[sets | bit] < counts)
    frame = tenfold.itemsets(matrix, min_count=5, closed=closed)
    found = [(sum(2**item for item in items), count) for items, count, _ in frame.rows()]
    assert sorted(found) == list(zip(sets[kept], counts[kept], strict=True))


@pytest.mark.parametrize("density", [0.03, 0.5])
def test_a_search_that_outgrows_its_memory_starts_again(monkeypatch, density):
    matrix = np.random.default_rng(0).random((4000, 14 if density > 0.1 else 60)) < density
    expected = tenfold.itemsets(matrix, min_count=2)
    monkeypatch.setattr(miner, "_FIRST_WORDS", 1)
    assert tenfold.itemsets(matrix, min_count=2).equals(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 5}, "--min-count"),
        ({"min_support": 0}, "--min-count 1"),
        ({"min_support": "nan"}, "Give a number"),
        ({"min_support": 0.1, "min_count": 2}, "only one"),
        ({"min_confidence": 80}, "between 0 and 1"),
        ({"top": 0}, "1 or more"),
        ({"max_length": 1}, "2 or more"),
        ({"by": "lift"}, "--min-support"),
        ({"by": "lfit", "min_count": 1}, 'Did you mean "lift"'),
        ({"consequents": ["jamm"]}, 'Did you mean "jam"'),
        ({"test_share": 0.01}, "leaves none"),
        ({"layout": "tall"}, "--layout"),
        ({"seed": -1}, "--seed"),
        ({"jobs": 0}, "--jobs"),
    ],
)
def test_bad_options_name_the_remedy(options, message):
    with pytest.raises(TenfoldError, match=message):
        tenfold.rules([["tea", "jam"], ["tea"]], **options)


@pytest.mark.parametrize("name", ["itemsets", "rules", "sequences"])
def test_the_miners_refuse_bad_options_alike(name):
    mine = getattr(tenfold, name)
    with pytest.raises(tenfold.TenfoldError, match="--jobs is 0"):
        mine([["a"]], jobs=0)
    with pytest.raises(TenfoldError, match="has 3 items"):
        mine([["a"]], min_length=3, max_length=2)
    with pytest.raises(TenfoldError, match="at most 100,000,000"):
        mine([["a"]], max_results=10**9)
    with pytest.raises(TenfoldError, match='Leave out "where"'):
        mine([["a"]], where="quantity > 0")
    with pytest.raises(TypeError, match='Did you mean "sheet"'):
        mine([["a"]], shet=1)
