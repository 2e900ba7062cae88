"""A recipe applied to a table, from the reading to the writing."""

from collections.abc import Mapping
from contextlib import ExitStack
from datetime import date
from os import PathLike
from typing import Any, Unpack

import polars as pl

from tenfold.cluster.one_thread import one_thread
from tenfold.defaults import SEED
from tenfold.errors import TenfoldError
from tenfold.preparation.changes import Change
from tenfold.preparation.fitting import Fitting
from tenfold.preparation.recipe import FittedRecipe, Recipe, RecipeLike, is_fitted_file, logged
from tenfold.preparation.writing import cells_to_write
from tenfold.tables import Output, ReadOptions, Source, check_output, open_table, whole_file
from tenfold.tables.composed import Composed
from tenfold.tables.databases.address import is_address
from tenfold.tables.paths import expanded


class PrepareOptions(ReadOptions, total=False):
    out: str | PathLike[str] | None
    out_table: str | None
    replace: bool
    save: str | PathLike[str] | None
    target: str | None
    sources: Mapping[str, Source] | None
    as_of: date | str | None
    seed: int


def prepare(
    source: Source, *, recipe: RecipeLike, **options: Unpack[PrepareOptions]
) -> pl.DataFrame:
    """The table after the recipe's steps, also written to `out` if that is given.

    `recipe` is a TOML file, a `Recipe`, a list of steps, or a fitted recipe or its file. The other
    keywords are the options of `tenfold prepare`. Notices go to the `tenfold` logger.
    """
    return logged(*apply_recipe(source, recipe, **options))


def apply_recipe(
    source: Source, given: RecipeLike, **options: Unpack[PrepareOptions]
) -> tuple[Composed, tuple[Change, ...]]:
    """What `prepare` does, with the changes as data."""
    recipe = _recipe(given)
    target, sources, as_of = options.get("target"), options.get("sources"), options.get("as_of")
    if isinstance(recipe, Recipe):
        run, links = recipe.start(target, sources, as_of), recipe.links
    else:
        run, links = recipe.preparation.start(sources, as_of), list(recipe.preparation.links)
        run.target = target or run.target
    inputs: list[tuple[object, str | None]] = [
        (source, options.get("table") or options.get("query")),
        (given, None),
        *((link.place(run), link.reading.get("table")) for link in links),
    ]
    output = _checked_output(options, inputs)
    own = PrepareOptions.__annotations__.keys() - ReadOptions.__annotations__.keys()
    reading: Any = {name: value for name, value in options.items() if name not in own}
    table = open_table(source, **reading)
    with one_thread():
        if isinstance(recipe, Recipe):
            prepared, fitted = recipe.run(table, Fitting(run, options.get("seed", SEED)))
            changes = fitted.changes
        else:
            (prepared, changes), fitted = recipe.run(table, run), recipe
    # The fitted recipe takes its place only once the table has been written.
    with ExitStack() as written:
        if (save := options.get("save")) is not None:
            fitted.save(written.enter_context(whole_file(save)))
        if output is not None:
            added = [name for name in prepared.columns if not table.has(name)]
            cells = cells_to_write(prepared, as_text=output.is_text)
            output.write(cells, (added or prepared.columns)[-1])
    return prepared, changes


def _recipe(given: RecipeLike) -> Recipe | FittedRecipe:
    if isinstance(given, str | PathLike) and is_fitted_file(given):
        return FittedRecipe.load(given)
    return given if isinstance(given, FittedRecipe) else Recipe.of(given)


def _checked_output(
    options: PrepareOptions, inputs: list[tuple[object, str | None]]
) -> Output | None:
    out, save = options.get("out"), options.get("save")
    if save is not None:
        if is_address(save) or (out and expanded(out).resolve() == expanded(save).resolve()):
            raise TenfoldError("--save needs a file of its own, such as fitted.tenfold.")
        try:
            check_output(
                save, inputs=[*(place for place, _ in inputs), out if is_address(out) else None]
            )
        except TenfoldError as error:
            raise TenfoldError(str(error).replace("--out", "--save")) from error
    replacing = bool(options.get("replace"))
    return Output.checked(out, options.get("out_table"), replace=replacing, inputs=inputs)
