import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.spelling import spelled, unspelled
from tenfold.tables.keys import category_key

CELLS = st.sampled_from(
    ["Tea", "tea", " tea", "TEA.", "9", "10", "09", "-1", "É", "é", "", "?", None]
)


def test_spellings_merge_under_the_most_common_one():
    found, codes = Items.coded(pl.Series(["Tea", " tea", "tea ", "10", "9", None, " "]))
    assert found.labels.to_list() == ["9", "10", "tea"]
    assert codes.tolist() == [2, 2, 2, 1, 0, BLANK, BLANK]


@given(st.lists(CELLS), st.randoms())
def test_a_cell_keeps_its_key_and_order_changes_no_label(cells, random):
    found, codes = Items.coded(pl.Series(cells, dtype=pl.String))
    keys = [*map(category_key, found.labels), None]
    assert [keys[code] for code in codes] == [category_key(cell or "") for cell in cells]
    assert len(set(keys)) == len(keys)
    random.shuffle(cells)
    assert Items.coded(pl.Series(cells, dtype=pl.String))[0].labels.equals(found.labels)


@given(st.lists(st.text('ab,"{} ', min_size=1).map(str.strip).filter(bool), min_size=1))
def test_spelled_items_are_read_back(labels):
    assert unspelled(spelled(pl.DataFrame({"items": [labels]}))["items"]).to_list() == [labels]
