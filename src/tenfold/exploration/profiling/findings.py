"""What is wrong with a table, in sentences, the gravest first."""

from collections.abc import Iterator, Sequence

import polars as pl

from tenfold.arrays import FloatArray
from tenfold.errors import counted, quoted
from tenfold.evaluation.phrases import percent
from tenfold.exploration.profiling.columns import Column
from tenfold.exploration.profiling.distributions import FAR, Fences, abridged
from tenfold.exploration.profiling.repeats import Repeats
from tenfold.notices import Notice
from tenfold.tables.wording import one_line

_MANY_BLANKS = 0.05
_RARE = 0.01
_WILD = 100
"""How many times the distance between the fences no long tail is expected to reach."""
_MOST_TWINS = 0.1
_MOST_EXAMPLES = 3
_GIVEAWAY, _FEWEST_ROWS_OF_GIVEAWAY = 0.9, 50


def about_rows(
    repeats: Repeats, height: int, identifier: str | None, target: str | None
) -> Iterator[Notice]:
    if count := repeats.duplicates.height:
        message = f"An earlier row is repeated exactly in {counted(count, 'row')}"
        yield Notice("duplicate_rows", f"{message} ({_example(repeats.duplicates)}).")
    if count := repeats.same_id.height:
        message = f'{count:,} rows share their "{identifier}" but differ elsewhere'
        yield Notice("contradictory_rows", f"{message} ({_example(repeats.same_id)}).", identifier)
    if count := repeats.same_values.height:
        message = f'{count:,} rows have the same values as another, but a different "{target}"'
        yield Notice("contradictory_rows", f"{message} ({_example(repeats.same_values)}).", target)
    # Where there are many, the table has too few columns for a match to mean anything.
    if 0 < (count := repeats.twins.height) <= _MOST_TWINS * height:
        message = f"An earlier row is repeated under another identifier in {counted(count, 'row')}"
        yield Notice("twin_rows", f"{message} ({_example(repeats.twins)}).")


def _example(links: pl.DataFrame) -> str:
    row, first = links.filter(pl.col("row") != pl.col("first_row")).row(0)
    return f"see rows {first:,} and {row:,}"


def about_ranking(ranking: pl.DataFrame, height: int) -> Iterator[Notice]:
    beyond_chance = pl.col("share_of_entropy") * (1 - pl.col.by_chance / pl.col.information_gain)
    telling = ranking.filter(pl.col("information_gain") > 0, beyond_chance >= _GIVEAWAY)
    for name in telling["column"] if height >= _FEWEST_ROWS_OF_GIVEAWAY else ():
        message = f'"{name}" all but gives the class away. Check that it is known beforehand.'
        yield Notice("gives_class_away", message, name)


def about_spellings(spellings: pl.DataFrame) -> Iterator[Notice]:
    for part in spellings.partition_by("column", "merged"):
        name, is_merged = part["column"][0], part["merged"][0]
        shown = part.head(_MOST_EXAMPLES).select("spelling", "value").rows()
        examples = [f'"{visible(cell)}" for "{visible(value)}"' for cell, value in shown]
        listed = ", ".join(examples) + " and more" * (part.height > len(shown))
        cells = counted(int(part["rows"].sum()), "cell")
        if is_merged:
            message = f'"{name}" has other spellings in {cells}, counted as one value: {listed}.'
        else:
            message = f'"{name}" may be misspelled in {cells}, counted apart: {listed}.'
        yield Notice("inconsistent_spelling" if is_merged else "possible_typo", message, name)


def visible(cell: str) -> str:
    """With a mark for each space that a page would hide."""
    inner = cell.strip()
    before, _, after = cell.partition(inner)
    return one_line("␣" * len(before) + inner.replace("  ", "␣␣") + "␣" * len(after))


def about_columns(columns: Sequence[Column]) -> Iterator[Notice]:
    for check in (_emptiness, _blanks, _far_values):
        yield from filter(None, map(check, columns))


def _emptiness(column: Column) -> Notice | None:
    name, height = column.name, len(column.values)
    if column.kind == "empty":
        return Notice("empty_column", f'"{name}" is blank in every row.', name)
    if column.distinct == 1 and height > 1 and not column.values.has_nulls():
        return Notice("constant_column", f'"{name}" has the same value in every row.', name)
    return None


def _blanks(column: Column) -> Notice | None:
    blanks, height = column.values.null_count(), len(column.values)
    if not _MANY_BLANKS * height <= blanks < height:
        return None
    message = f'"{column.name}" is blank in {counted(blanks, "row")} ({percent(blanks / height)}).'
    return Notice("many_blanks", message, column.name)


def _far_values(column: Column) -> Notice | None:
    scale = column.scale
    fences = scale and Fences.of(scale, FAR)
    if not (scale and fences and fences.outside and _are_suspect(scale.ordered, fences)):
        return None
    spelled = scale.spelled if scale.is_date else abridged
    ends = [f"down to {spelled(scale.ordered[0])}"] * bool(fences.below)
    ends += [f"up to {spelled(scale.ordered[-1])}"] * bool(fences.above)
    middle = " to ".join(spelled(scale.quantile(share)) for share in (0.25, 0.75))
    message = (
        f'"{column.name}" has {counted(fences.outside, "far-out value")}, {" and ".join(ends)}; '
        f"the middle half is {middle}."
    )
    return Notice("outliers", message, column.name)


def _are_suspect(ordered: FloatArray, fences: Fences) -> bool:
    """A long tail has far values by its nature. Slips are few, and a code such as 999 is apart."""
    starts = [at for at in (fences.below, len(ordered) - fences.above) if 0 < at < len(ordered)]
    gap = max((ordered[at] / 2 - ordered[at - 1] / 2 for at in starts), default=0)
    width = fences.high / 2 - fences.low / 2
    is_wild = ordered[-1] / 2 - ordered[0] / 2 > _WILD * width
    return bool(fences.outside <= _RARE * len(ordered) or gap > width / 2 or is_wild)


def about_pairs(pairs: pl.DataFrame) -> Iterator[Notice]:
    """One sentence for each cluster of columns, since ten copies would make 45 pairs."""
    clusters: dict[str, list[str]] = {}
    for a, b in pairs.filter("redundant").select("a", "b").rows():
        joined = list(dict.fromkeys([*clusters.get(a, [a]), *clusters.get(b, [b])]))
        clusters |= dict.fromkeys(joined, joined)
    for names in {each[0]: each for each in clusters.values()}.values():
        own = pairs.filter("redundant", pl.col("a").is_in(names))
        correlation, v = own.select("correlation", "cramers_v").row(0)
        measure, value = ("Cramér's V", v) if correlation is None else ("correlation", correlation)
        figure = f"{measure} {'up to ' * (len(names) > 2)}{value:.2f}"
        message = f"{quoted(names)} say much the same ({figure})."
        yield Notice("redundant_columns", message, names[0])
