"""What monitoring has found, in words."""

from collections.abc import Callable, Iterator
from functools import partial

from tenfold.evaluation.monitoring.checks import Check
from tenfold.evaluation.monitoring.contacts import Effect
from tenfold.evaluation.monitoring.drift import BLANK, UNSEEN, Drift
from tenfold.evaluation.monitoring.performance import Performance
from tenfold.evaluation.phrases import figure, money, percent, with_interval
from tenfold.notices import Notice
from tenfold.tables import Target
from tenfold.tables.wording import one_line

_LOST = {BLANK: "blank", UNSEEN: "a category that the model has not seen"}


def index(psi: float) -> str:
    return f"{psi:.3f}" if psi < 1 else f"{psi:.2f}"


def change(drift: Drift) -> str:
    label, before, now = drift.largest_change
    return f"{one_line(label)}: {percent(before)} → {percent(now)}" if before != now else ""


def drift_alert(drift: Drift) -> Notice:
    label, before, now = drift.largest_change
    is_score = drift.kind == "score"
    subject = f"The score ({drift.name})" if is_score else f'"{drift.name}"'
    value = _LOST.get(label, f'"{one_line(label)}"')
    message = (
        f"{subject} has drifted (PSI {index(drift.shares.psi)}): it is {value} in {percent(now)} "
        f"of the rows, against {percent(before)} in training."
    )
    if is_score:
        return Notice("score_drift", message)
    return Notice("column_drift", message, drift.name)


def spelling(check: Check, target: Target) -> Callable[[float], str]:
    if check.name == "coverage" or (check.name == "calibration" and target.classes):
        return percent
    return "{:.2f}".format if check.name == "lift" else partial(figure, check.name)


def check_alert(check: Check, target: Target) -> Notice:
    spell = spelling(check, target)
    real, forecast = spell(check.real.value), spell(check.forecast.value)
    return Notice(check.name, f"{check.label}: {real}, against a forecast of {forecast}.")


def findings(columns: tuple[Drift, ...], found: Performance, target: Target) -> Iterator[str]:
    for each in columns:
        if each.status == "moved on":
            yield (
                f'"{each.name}" has moved on with time, which is no alert. The model does not '
                "allow for that, so watch the score, and compare again now and then."
            )
    for check in found.checks:
        if check.name == "profit" and found.contacts is not None:
            yield _profit(check, found.contacts, found.has_validated_forecast)
    if found.effect is not None:
        yield _effect(found.effect, target)


def _profit(check: Check, contacts: float, is_validated: bool) -> str:
    basis = (
        "The forecast, scaled to this table, was"
        if is_validated
        else "For these contacts the model expected"
    )
    return (
        f"The {contacts:,.0f} contacts earn {with_interval('profit', check.real)}. "
        f"{basis} {with_interval('profit', check.forecast)}."
    )


def _effect(effect: Effect, target: Target) -> str:
    extra, name = effect.extra_positives, f'"{target.positive}"'
    rates = (
        f"{percent(effect.contacts_rate.value)} of {effect.contacts_with_outcome:,} contacts are "
        f"{name}, against {percent(effect.control_rate.value)} of the "
        f"{effect.control_with_outcome:,} in the control group."
    )
    ends = f"(95% interval {extra.low:+z,.0f} to {extra.high:+z,.0f})"
    verdict = f"The campaign itself changed the number of {name} by {extra.value:+z,.0f} {ends}"
    verdict += "." if effect.is_shown else ", which could be chance."
    if (profit := effect.profit) is not None:
        verdict += (
            f" Counting only that change, it earned {money(profit.value)} "
            f"({money(profit.low)} to {money(profit.high)})."
        )
    return f"{rates} {verdict}"


def advice(alerts: tuple[Notice, ...], has_outcomes: bool) -> str:
    if any(not each.code.endswith("_drift") for each in alerts):
        return (
            "The forecast no longer holds. Compare again on recent rows before the next campaign."
        )
    proof = "The outcomes still agree with the forecast." if has_outcomes else ""
    return (
        f"{proof} Check how the table was exported. If the change is real, compare again on "
        "recent rows."
    ).lstrip()
