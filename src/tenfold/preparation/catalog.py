"""Every step, by its word in a recipe. A step's module is imported when a recipe first names it."""

from importlib import import_module

from tenfold.preparation.step import Step

WORDS_BY_MODULE = {
    "joining": ("join", "stack"),
    "columns": (
        *("rename", "keep_columns", "drop_columns"),
        *("convert", "calculate", "date_parts", "lag"),
    ),
    "customers": ("roll_up", "items_to_columns"),
    "rows": ("keep_rows", "drop_duplicates", "drop_incomplete"),
    "filling": ("fill",),
    "smoothing": ("smooth",),
    "outliers": ("outliers",),
    "coding": ("recode", "hierarchy", "one_hot", "ordinal"),
    "scaling": ("scale", "discretize", "histogram"),
    "reducing": ("select", "pca"),
    "sampling": ("representatives", "sample"),
}
STEPS = {word: module for module, words in WORDS_BY_MODULE.items() for word in words}


def class_name(word: str) -> str:
    return word.title().replace("_", "")


def step_class(word: str) -> type[Step]:
    module = import_module(f"tenfold.preparation.{STEPS[word]}")
    found: type[Step] = getattr(module, class_name(word))
    return found
