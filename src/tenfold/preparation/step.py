"""What every step declares. Its fields are its keys in a recipe, and their types are the checks."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin

import numpy as np

from tenfold.errors import TenfoldError, quoted, suggestion
from tenfold.models.transforms.joining import SourceTable
from tenfold.preparation.fitting import Fitting
from tenfold.tables import without_password
from tenfold.tables.composed import Composed
from tenfold.tables.wording import one_line

_WORDS = {
    str: "text in quotes",
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    date: "a date such as 2025-03-31",
    object: "a path or a database URL",
}
_WRONG = object()


class StepError(TenfoldError):
    """A fault in a step's keys. A recipe's file adds the step's number."""

    def __init__(self, step: str, cause: str) -> None:
        super().__init__(f"Step {step}: {cause}")
        self.cause = cause


@dataclass(frozen=True, kw_only=True)
class Step(ABC):
    fits_in_folds: ClassVar[bool] = True
    """False for a step that needs other rows or tables to answer for a row."""

    def __post_init__(self) -> None:
        try:
            for each in fields(self):
                value = _checked(each.name, getattr(self, each.name), each.type)
                object.__setattr__(self, each.name, value)
            self.check()
        except TenfoldError as error:
            raise StepError(self.word(), str(error)) from error

    @classmethod
    def word(cls) -> str:
        """What a recipe's file calls it: `RollUp` is roll_up."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def check(self) -> None:  # noqa: B027
        """Refuses keys that are wrong whatever the table."""

    @property
    def learns(self) -> bool:
        """Whether `compare` must keep test rows from it."""
        return False

    @property
    def links(self) -> tuple[SourceTable, ...]:
        """The other tables that it reads."""
        return ()

    def beside(self, folder: Path) -> Self:
        """With relative paths counted from the recipe's folder."""
        return self

    @abstractmethod
    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        """The table after this step. What does the same to new rows is left in `fitting`."""

    def _given(self, *keys: str) -> list[str]:
        values = {key: getattr(self, key) for key in keys}
        return [key for key, value in values.items() if value is not None and value not in ((), {})]

    def _one_of(self, *keys: str, needed: bool = True) -> None:
        given = self._given(*keys)
        if len(given) > 1:
            raise TenfoldError(f"{quoted(given)} contradict each other. Give only one.")
        if needed and not given:
            raise TenfoldError(f"A key is missing. Give one of {quoted(keys)}.")

    def _only_with(self, holds: bool, condition: str, *keys: str) -> None:
        if not holds and (given := self._given(*keys)):
            raise TenfoldError(f'"{given[0]}" applies only with {condition}. Leave it out.')

    def _needs(self, key: str, reason: str = "") -> None:
        if not self._given(key):
            raise TenfoldError(f'"{key}" is missing or empty. Give it{reason}.')

    def _at_least(self, least: float, *keys: str, most: float = math.inf) -> None:
        for key in self._given(*keys):
            value = getattr(self, key)
            for each in value if isinstance(value, tuple) else [value]:
                if not least <= each <= most:
                    span = f"{least:,} or more" if most == math.inf else f"{least:,} to {most:,}"
                    raise TenfoldError(f'"{key}" is {each}. Give {span}.')


def as_word(text: str) -> str:
    """A step or a choice may be written as "Z-score" or "roll up"."""
    return re.sub("[- ]", "_", text.strip().lower())


def with_choices(given: object, choices: Iterable[str]) -> str:
    """The valid choices in full, after the nearest of them if one is near."""
    words = list(choices)
    guess = suggestion(str(given), words)
    listed = f"The choices are {', '.join(words)}."
    return f"{guess} {listed}" if guess.startswith("Did") else listed


def _checked(key: str, value: object, hint: Any) -> Any:
    found = _as(hint, value)
    if hint in (str, str | None) and isinstance(found, str) and not found.strip():
        raise TenfoldError(f'"{key}" is empty. Give a name.')
    if found is not _WRONG:
        return found
    shown = one_line(without_password(f'"{value}"' if isinstance(value, str) else str(value)))
    raise TenfoldError(f'"{key}" is {shown}. {how_to_give(hint, value)}')


def how_to_give(hint: Any, given: object = "") -> str:
    choices = _choices(hint)
    if isinstance(given, list | tuple):
        given = next((each for each in given if each not in choices), given)
    return with_choices(given, choices) if choices else f"Give {_in_words(hint)}."


def _as(hint: Any, value: Any) -> Any:
    """The value in the type that the hint names. One value may stand for a list of one."""
    origin, parts = get_origin(hint), get_args(hint)
    value = value.item() if isinstance(value, np.generic) else value
    if origin in (Union, UnionType):
        return next((v for part in parts if (v := _as(part, value)) is not _WRONG), _WRONG)
    if origin is Literal:
        return as_word(value) if isinstance(value, str) and as_word(value) in parts else _WRONG
    if origin is Sequence:
        is_list = isinstance(value, list | tuple | range | np.ndarray)
        items = tuple(_as(parts[0], each) for each in (value if is_list else [value]))
        return _WRONG if any(each is _WRONG for each in items) else items
    if origin is Mapping:
        if not isinstance(value, Mapping):
            return _WRONG
        pairs = {str(key): _as(parts[1], each) for key, each in value.items()}
        return _WRONG if any(each is _WRONG for each in pairs.values()) else pairs
    if hint in (int, float):
        is_number = isinstance(value, hint | int) and not isinstance(value, bool)
        return value if is_number and abs(value) < 2**63 else _WRONG
    return value if isinstance(value, hint) else _WRONG


def _choices(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for part in get_args(hint) for choice in _choices(part)]


def _in_words(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Sequence:
        return f"a list, each entry being {_in_words(parts[0])}"
    if origin is Mapping:
        return f"a table such as {{ name = ... }}, each value being {_in_words(parts[1])}"
    if parts:
        return ", or ".join(_in_words(part) for part in parts if part is not NoneType)
    return _WORDS[hint]
