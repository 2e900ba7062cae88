"""Which character separates the fields of a text file."""

import csv
import re
from collections import Counter
from itertools import islice

from tenfold.tables.content import Content
from tenfold.tables.header import TOP_ROWS, filled, is_value, trimmed
from tenfold.tables.options import ReadOptions

_SEPARATORS = "\t;,|"
SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"\x80-\xff])"?[\r\n]', re.IGNORECASE)


def find_separator(text: Content, options: ReadOptions) -> str:
    if stated := SEPARATOR_LINE.match(text.head()):
        return stated[1].decode()
    skipped = (options.get("header_row") or 1) - 1
    lines = list(islice(text.lines(), skipped, skipped + TOP_ROWS))
    fits = {mark: _fit(lines, mark) for mark in _SEPARATORS}
    best = max(fits, key=lambda mark: fits[mark])
    if fits[best][0] <= 0.5 and _is_spaced(lines):
        return " "
    # A word above numbers such as 1,5 is one column with decimal commas.
    if best == "," and len(lines) > 1 and "," not in lines[0]:
        cells = filled(trimmed(lines[1:]))
        if all(map(is_value, cells)) and not is_value(lines[0].strip()):
            return ";"
    return best if fits[best][0] >= 0.2 else ","


def _sample(lines: list[str], mark: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(lines, delimiter=mark, skipinitialspace=True) if row]
    except csv.Error:
        return []


def _fit(lines: list[str], mark: str) -> tuple[float, int]:
    """The share of rows that a separator splits alike, and how few other separators it leaves."""
    rows = _sample(lines, mark) if any(mark in line for line in lines) else []
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0
    others = [other for other in "\t;" if other != mark and any(other in line for line in lines)]
    left = sum(other in cell for other in others for row in rows for cell in row)
    return widths.most_common(1)[0][1] / len(rows), -left


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces separate the fields. Names and addresses split too, so ask for numbers."""
    first, *rows = _sample([line.strip() for line in lines], " ") or [[]]
    if len({len(row) for row in rows}) != 1 or len(first) < 2:
        return False
    return len(rows[0]) - len(first) in (0, 1) and all(any(map(is_value, row)) for row in rows)
