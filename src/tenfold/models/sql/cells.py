"""A cell of any type as a number or a date. What cannot be read stops the query."""

from itertools import product

from tenfold.models.reasons.spelling import DAY
from tenfold.models.schema import Column
from tenfold.models.sql.dialects.dialect import LARGEST, Field
from tenfold.models.sql.writer import Writer, case, choose
from tenfold.models.transforms.formulas import CalendarPart
from tenfold.tables.dates import order_of
from tenfold.tables.keys import NO_MEASUREMENT, PADDING, TRUTHS

SPACES = PADDING.replace("\0", "")

_DIGIT = "[0-9]"
_YEAR = f"[1-9]{_DIGIT * 3}"
_ISO_DAY = f"{_YEAR}-{_DIGIT * 2}-{_DIGIT * 2}"


def read_number(sql: Writer, cell: str, column: Column) -> str:
    dialect = sql.dialect
    is_stored = dialect.holds_number(cell)
    words = sql.name(choose(is_stored, "NULL", _words(sql, cell)))
    numeral = _with_point(sql, words) if column.style.get("decimal") == "," else words
    truths = [
        (sql.among(words, (word for word in TRUTHS if TRUTHS[word] == truth)), sql.number(truth))
        for truth in (False, True)
    ]
    branches = [
        (is_stored, dialect.stored_number(cell)),
        (f"{words} IS NULL OR {sql.among(words, NO_MEASUREMENT)}", "NULL"),
        (dialect.is_numeral(numeral), dialect.as_float(numeral)),
        *truths,
    ]
    remedy = '", which is not a plain number. Store the column as numbers.'
    value = sql.name(case(branches, sql.fail(f'"{column.name}" holds "', words, remedy)))
    # Where there is a NaN, it is greater than any number.
    return sql.name(choose(f"abs({value}) <= {sql.number(LARGEST)}", value))


def _words(sql: Writer, cell: str) -> str:
    return f"lower({sql.dialect.trim(sql.dialect.as_text(cell), SPACES)})"


def _with_point(sql: Writer, words: str) -> str:
    """For a column that had decimal commas. In "1.234" the mark could be either, so it fails."""
    fits = sql.dialect.fits
    branches = [
        (fits(words, "*,*[.]*"), "NULL"),
        (fits(words, "*,*"), f"replace(replace({words}, '.', ''), ',', '.')"),
        (fits(words, f"*[.]{_DIGIT * 3}"), "NULL"),
    ]
    return sql.name(case(branches, words))


def read_date(sql: Writer, cell: str, column: Column) -> str:
    """Seconds since 1970. Every database writes its own dates as ISO text."""
    dialect = sql.dialect
    text = _words(sql, cell)
    words = sql.name(text)
    words = sql.name(choose(sql.among(words, NO_MEASUREMENT), "NULL", words))
    iso = sql.name(
        case([(dialect.fits(words, f"{_ISO_DAY}*"), words), *_respelled(sql, words, column)])
    )
    has_shape = (
        f"{dialect.fits(iso, _ISO_DAY)} OR {dialect.fits(iso, f'{_ISO_DAY}[ t]{_DIGIT}*:*')}"
    )
    seconds = sql.name(choose(has_shape, dialect.seconds(iso)))
    remedy = '", which cannot be read as a date. Store the column as dates, or as 2025-03-31.'
    failure = sql.fail(f'"{column.name}" holds "', words, remedy)
    return sql.name(choose(f"{seconds} IS NULL AND {words} IS NOT NULL", failure, seconds))


def _respelled(sql: Writer, words: str, column: Column) -> list[tuple[str, str]]:
    """Other spellings of a day as ISO text. The training table says whether the day is first."""
    order = column.style.get("date_order") or order_of(column.style.get("date_format", ""))
    layouts = ["yyyymmdd", "yyyy/mm/dd"]
    for day, month in product(("dd", "d"), ("mm", "m")):
        layouts.append(f"{day}.{month}.yyyy")
        if order in ("dmy", "mdy"):
            layouts.append(f"{day}/{month}/yyyy" if order == "dmy" else f"{month}/{day}/yyyy")
    marks = {**dict.fromkeys("ymd", _DIGIT), "/": "[-/]", ".": "[.]"}
    return [
        (
            sql.dialect.fits(words, "".join(map(marks.__getitem__, each)) + "*"),
            _iso(sql, words, each),
        )
        for each in layouts
    ]


def _iso(sql: Writer, words: str, layout: str) -> str:
    def part(start: int, length: int) -> str:
        return f"{sql.dialect.substring}({words}, {start + 1}, {length})"

    pieces = [part(layout.index("y"), 4)]
    for letter in "md":
        digits = layout.count(letter)
        pieces += ["'-'" if digits == 2 else "'-0'", part(layout.index(letter), digits)]
    return sql.dialect.joined(*pieces, part(len(layout), 99))


def date_part(sql: Writer, seconds: str, part: CalendarPart) -> str:
    """Weeks and weekdays are ISO's. 1 January 1970 was a Thursday."""
    number = sql.number
    days = sql.name(sql.floor(f"{seconds} / {number(DAY)}"))
    thursday = f"{sql.floor(f'({days} + 3) / {number(7)}')} * 7"

    def field(name: Field, of: str = days) -> str:
        return sql.dialect.as_float(sql.dialect.calendar(name, of))

    match part:
        case "hour":
            found = sql.floor(f"({seconds} - {days} * {DAY}) / {number(3600)}")
        case "weekday":
            found = f"{days} - {thursday} + 4"
        case "week":
            found = sql.floor(f"({field('dayofyear', sql.name(thursday))} + 6) / {number(7)}")
        case "quarter":
            found = sql.floor(f"({field('month')} + 2) / {number(3)}")
        case _:
            found = field(part)
    return sql.name(found)
