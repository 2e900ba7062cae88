"""Sums to probabilities, and probabilities to calibrated ones."""

import numpy as np

from tenfold.models.combined import Calibration, Curve
from tenfold.models.forms import LEAST_PROBABILITY, Link
from tenfold.models.sql.writer import Writer

_MOST_LOG_ODDS = 60
# PostgreSQL raises an error where a result is too small for a float.
_LEAST_EXPONENT = -200


def linked(sql: Writer, link: Link, sums: list[str]) -> list[str]:
    sums = list(map(sql.name, sums))
    if link == "identity":
        return sums
    if link == "logistic":
        return _both_classes(sql, sums[0])
    return softmax(sql, sums)


def _both_classes(sql: Writer, log_odds: str) -> list[str]:
    bounded = sql.clip(log_odds, -_MOST_LOG_ODDS, _MOST_LOG_ODDS)
    positive = sql.name(f"1 / (1 + exp(-{bounded}))")
    return [f"(1 - {positive})", positive]


def softmax(sql: Writer, sums: list[str]) -> list[str]:
    sums = list(map(sql.name, sums))
    most = sql.name(sql.greatest(*sums))
    return _shares(
        sql, [f"exp({sql.clip(f'{x} - {most}', _LEAST_EXPONENT, np.inf)})" for x in sums]
    )


def _shares(sql: Writer, amounts: list[str]) -> list[str]:
    amounts = list(map(sql.name, amounts))
    total = sql.name(sql.total(amounts))
    return [sql.name(f"{each} / {total}") for each in amounts]


def calibrated(sql: Writer, calibration: Calibration, chances: list[str]) -> list[str]:
    if isinstance(calibration, Curve):
        inside = sql.name(sql.clip(chances[1], LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
        log_odds = sql.name(sql.ln(f"{inside} / (1 - {inside})"))
        return _both_classes(sql, _interpolated(sql, log_odds, calibration))
    logarithms = (sql.ln(sql.clip(each, LEAST_PROBABILITY, np.inf)) for each in chances)
    power = sql.number(calibration.power)
    pairs = zip(logarithms, calibration.shifts, strict=True)
    return softmax(sql, [f"{power} * {each} + {sql.number(shift)}" for each, shift in pairs])


def _interpolated(sql: Writer, value: str, curve: Curve) -> str:
    knots, heights, number = curve.knots, curve.log_odds, sql.number
    widths = np.diff(knots)
    slopes = np.divide(np.diff(heights), widths, out=np.zeros(len(widths)), where=widths > 0)
    lines = [
        f"{number(slope)} * ({value} - {number(knot)}) + {number(height)}"
        for slope, knot, height in zip(slopes, knots, heights, strict=False)
    ]
    return sql.name(sql.binned(value, knots, [number(heights[0]), *lines, number(heights[-1])]))


def settled(sql: Writer, answers: list[str]) -> list[str]:
    return [sql.rounded(each, 12) for each in answers] if len(answers) > 1 else answers
