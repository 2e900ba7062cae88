"""`tenfold.cross_sell`: what rules suggest for baskets that they have not seen."""

from typing import Unpack

import numpy as np
import polars as pl

from tenfold.defaults import OFFERS
from tenfold.errors import TenfoldError
from tenfold.patterns.frames import Listener, Summary
from tenfold.patterns.items import BLANK
from tenfold.patterns.matching import Matcher
from tenfold.patterns.reading.options import BasketOptions
from tenfold.patterns.reading.sources import BasketSource, read_baskets
from tenfold.patterns.reading.values import are_values
from tenfold.patterns.spelling import unspelled
from tenfold.patterns.thresholds import whole_number
from tenfold.tables import Source, open_table

_SIDES, _MEASURES = ("antecedent", "consequent"), ("confidence", "lift", "support")
# So few baskets may well hold none of the rules' items. More of them have been misread.
_FEW_BASKETS = 20


def cross_sell(
    rules: Source,
    baskets: BasketSource,
    *,
    offers: int = OFFERS,
    listener: Listener | None = None,
    **options: Unpack[BasketOptions],
) -> pl.DataFrame:
    """For each basket, up to `offers` items that it lacks, each by its most confident rule.

    `rules` is a frame from `tenfold.rules`, or a file that the command wrote. The columns are
    `basket` (its key, or its number from 1), `rank`, `item`, and the rule's `antecedent`,
    `confidence`, `lift` and `support`. Categories and attributes are not offered.
    """
    offers = whole_number(offers, "--offers")
    best = _read_rules(rules).sort(_MEASURES, descending=True, maintain_order=True)
    matcher = Matcher.of(best)
    new = read_baskets(baskets, options, matcher.items)
    are_strangers = (matcher.items.codes_of(new.items.labels) == BLANK).all()
    if len(matcher.items) and are_strangers and len(new) > _FEW_BASKETS:
        raise TenfoldError(
            f'The new baskets hold none of the rules\' items, such as "{matcher.items.labels[0]}". '
            "Check --layout, --item and --label."
        )
    is_value = are_values(matcher.items)
    is_offered = (~is_value | is_value.all()).astype(np.int64)
    places = matcher.offers(new, max(1, min(offers, len(matcher.items))), is_offered)
    owners, ranks = np.nonzero(places != BLANK)
    places = places[owners, ranks]
    reasons = best.select("antecedent", *_MEASURES)[matcher.rules_at(places)]
    if listener:
        listener(Summary(len(new), new.notices))
    columns = {
        "basket": owners + 1 if new.ids is None else new.ids.alias("").gather(owners),
        "rank": ranks + 1,
        "item": matcher.items.labels.gather(matcher.codes[places]),
    }
    return pl.DataFrame(columns).hstack(reasons)


def _read_rules(source: Source) -> pl.DataFrame:
    table = open_table(source, _SIDES)
    sides = {name: table.saved(table.find(name, "a table of rules")) for name in _SIDES}
    return pl.DataFrame(
        {name: side if side.dtype == pl.List else unspelled(side) for name, side in sides.items()}
        | {name: pl.Series(table.numbers(name, "a table of rules")) for name in _MEASURES}
    )
