"""The items that options such as --containing and --without name."""

from collections.abc import Sequence

import numpy as np

from tenfold.arrays import BoolArray
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.reading.options import several
from tenfold.patterns.reading.values import items_of_column


def named_items(items: Items, names: Sequence[object] | None, option: str) -> BoolArray | None:
    """The items that an option names. A column's name stands for all of its values."""
    if not len(several(names)):
        return None
    members = np.zeros(len(items), bool)
    for name in several(names):
        values = items_of_column(items, str(name))
        members[values or items.find(name, option)] = True
    return members


def without_items(baskets: Baskets, names: Sequence[object] | None) -> Baskets:
    unwanted = named_items(baskets.items, names, "--without")
    if unwanted is None:
        return baskets
    return baskets.recoded(baskets.items, np.where(unwanted, BLANK, np.arange(len(unwanted))))
