"""Cells and libraries' complaints, cut to fit a one-line message."""


def one_line(value: object) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= 60 else f"{text[:57]}..."


def cell_in_row(value: object, row: int) -> str:
    return f'"{one_line(value)}" in row {row}'


def first_line(error: BaseException) -> str:
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0][:160].rstrip(". ")
