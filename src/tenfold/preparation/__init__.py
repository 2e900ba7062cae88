"""Recipes: steps that integrate, clean, transform and reduce a table, and are fitted into data."""

from typing import TYPE_CHECKING

from tenfold.late import late_names
from tenfold.preparation.catalog import WORDS_BY_MODULE, class_name

if TYPE_CHECKING:
    from tenfold.preparation.changes import Change as Change
    from tenfold.preparation.coding import Hierarchy as Hierarchy
    from tenfold.preparation.coding import OneHot as OneHot
    from tenfold.preparation.coding import Ordinal as Ordinal
    from tenfold.preparation.coding import Recode as Recode
    from tenfold.preparation.columns import Calculate as Calculate
    from tenfold.preparation.columns import Convert as Convert
    from tenfold.preparation.columns import DateParts as DateParts
    from tenfold.preparation.columns import DropColumns as DropColumns
    from tenfold.preparation.columns import KeepColumns as KeepColumns
    from tenfold.preparation.columns import Lag as Lag
    from tenfold.preparation.columns import Rename as Rename
    from tenfold.preparation.customers import ItemsToColumns as ItemsToColumns
    from tenfold.preparation.customers import RollUp as RollUp
    from tenfold.preparation.filling import Fill as Fill
    from tenfold.preparation.joining import Join as Join
    from tenfold.preparation.joining import Stack as Stack
    from tenfold.preparation.outliers import Outliers as Outliers
    from tenfold.preparation.preparing import prepare as prepare
    from tenfold.preparation.recipe import FittedRecipe as FittedRecipe
    from tenfold.preparation.recipe import Recipe as Recipe
    from tenfold.preparation.reducing import Pca as Pca
    from tenfold.preparation.reducing import Select as Select
    from tenfold.preparation.rows import DropDuplicates as DropDuplicates
    from tenfold.preparation.rows import DropIncomplete as DropIncomplete
    from tenfold.preparation.rows import KeepRows as KeepRows
    from tenfold.preparation.sampling import Representatives as Representatives
    from tenfold.preparation.sampling import Sample as Sample
    from tenfold.preparation.scaling import Discretize as Discretize
    from tenfold.preparation.scaling import Histogram as Histogram
    from tenfold.preparation.scaling import Scale as Scale
    from tenfold.preparation.smoothing import Smooth as Smooth

_HOMES = {module: list(map(class_name, words)) for module, words in WORDS_BY_MODULE.items()}
_HOMES |= {"changes": ["Change"], "recipe": ["FittedRecipe", "Recipe"], "preparing": ["prepare"]}
if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = late_names(__name__, _HOMES)
