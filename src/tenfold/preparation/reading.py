"""A recipe's TOML file to steps. Each value is only ever data for one of a fixed list of steps."""

import tomllib
from dataclasses import MISSING, fields
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from tenfold.errors import TenfoldError
from tenfold.preparation.catalog import STEPS, step_class
from tenfold.preparation.step import Step, StepError, as_word, how_to_give, with_choices
from tenfold.tables import without_password
from tenfold.tables.paths import expanded

_TOP_KEYS = ("step", "target")
_MOST_BYTES = 20_000_000


def read_recipe(path: str | PathLike[str]) -> tuple[list[Step], str | None]:
    """The steps, and the target if the file names one."""
    file = expanded(path)
    content = _parsed(file, without_password(fspath(path)))
    for key in content:
        if key not in _TOP_KEYS:
            raise TenfoldError(
                f'{file.name} has "{key}" outside any [[step]]. {with_choices(key, _TOP_KEYS)}'
            )
    steps, target = content.get("step"), content.get("target")
    if not (steps and isinstance(steps, list) and all(isinstance(s, dict) for s in steps)):
        raise TenfoldError(
            f'{file.name} has no steps. Start each with [[step]] and a line such as do = "fill".'
        )
    if not isinstance(target, str | None):
        raise TenfoldError(f'"target" in {file.name} is {target}. Give one name in quotes.')
    return [_step(n, keys, file.parent) for n, keys in enumerate(steps, start=1)], target


def _parsed(file: Path, shown: str) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            data = opened.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES:,} bytes")
        return tomllib.loads(_decoded(data))
    except OSError as error:
        raise TenfoldError(
            f'The recipe "{shown}" cannot be opened: {error.strerror}. Name a TOML file.'
        ) from error
    except (ValueError, RecursionError) as error:
        raise TenfoldError(
            f'The recipe "{shown}" is not valid TOML: {error}. '
            "Put text in straight quotes, and a path with backslashes in single quotes."
        ) from error


def _step(number: int, keys: dict[str, Any], folder: Path) -> Step:
    given = keys.pop("do", None)
    if (word := as_word(str(given))) not in STEPS:
        fault = '"do" is missing' if given is None else f'"do" is "{given}"'
        raise TenfoldError(f"Step {number}: {fault}. {with_choices(given, STEPS)}")
    kind = step_class(word)
    try:
        _check_keys(kind, keys)
        step = kind(**keys)
    except StepError as error:
        raise TenfoldError(f"Step {number} ({word}): {error.cause}") from error
    return step.beside(folder)


def _check_keys(kind: type[Step], keys: dict[str, Any]) -> None:
    known = {each.name: each for each in fields(kind)}
    for key in keys:
        if key not in known:
            raise StepError(kind.word(), f'There is no key "{key}". {with_choices(key, known)}')
    for key, each in known.items():
        if key not in keys and each.default is MISSING and each.default_factory is MISSING:
            raise StepError(kind.word(), f'"{key}" is missing. {how_to_give(each.type)}')


def _decoded(data: bytes) -> str:
    """Editors on Windows also save with a byte order mark, as UTF-16 or in their code page."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")
