"""The result of `monitor`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from tenfold.errors import TenfoldError, counted
from tenfold.evaluation.monitoring import wording
from tenfold.evaluation.monitoring.checks import Check
from tenfold.evaluation.monitoring.contacts import Effect
from tenfold.evaluation.monitoring.drift import BLANK, UNSEEN, Drift
from tenfold.evaluation.monitoring.performance import Performance
from tenfold.evaluation.plain import plain
from tenfold.models.model import Model
from tenfold.notices import Notice


@dataclass(frozen=True, repr=False)
class Monitoring:
    """A table beside a model's training rows, and its outcomes beside the forecast."""

    model: Model
    source: str
    rows: int
    score: Drift
    columns: tuple[Drift, ...]
    """Alerts first, and then by PSI."""
    performance: Performance
    max_psi: float
    max_shortfall: float
    notices: tuple[Notice, ...]
    seed: int
    command: str = ""

    def __repr__(self) -> str:
        return "\n".join([self.headline, *(each.message for each in self.alerts), *self.findings])

    def _repr_html_(self) -> str:
        from tenfold.report.monitoring import notebook_summary

        return notebook_summary(self)

    @cached_property
    def alerts(self) -> tuple[Notice, ...]:
        checks = (each for each in self.performance.checks if each.status == "alert")
        drifts = (each for each in (self.score, *self.columns) if each.status == "alert")
        failed = (wording.check_alert(each, self.model.target) for each in checks)
        return (*failed, *map(wording.drift_alert, drifts))

    @property
    def ok(self) -> bool:
        return not self.alerts

    @property
    def checks(self) -> dict[str, Check]:
        """Each real figure with its forecast, by name. Empty without outcomes."""
        return {each.name: each for each in self.performance.checks}

    @property
    def effect(self) -> Effect | None:
        """The campaign's own effect, where a control group has outcomes."""
        return self.performance.effect

    @property
    def rows_with_outcome(self) -> int:
        """The rows that the model was tested on."""
        outcomes = self.performance.outcomes
        return 0 if outcomes is None else len(outcomes.actual)

    @property
    def _is_judged(self) -> bool:
        return any(each.status != "not judged" for each in self.performance.checks)

    @property
    def headline(self) -> str:
        if self.ok:
            agree = ", and the outcomes agree with the forecast" * self._is_judged
            return f"All is well: no drift calls for an alert{agree}."
        drifted = sum(each.status == "alert" for each in self.columns)
        subjects = [
            *[counted(drifted, "column")] * bool(drifted),
            *["the score"] * (self.score.status == "alert"),
        ]
        verb = "have" if drifted > 1 or len(subjects) > 1 else "has"
        parts = [f"{' and '.join(subjects)} {verb} drifted"] if subjects else []
        if any(each.status == "alert" for each in self.performance.checks):
            parts.append("the outcomes depart from the forecast")
        return f"Alert: {', and '.join(parts)}."

    @cached_property
    def findings(self) -> tuple[str, ...]:
        """Paragraphs on what is no alert, and on what to do about those that are."""
        found = wording.findings(self.columns, self.performance, self.model.target)
        return (*found, *([] if self.ok else [wording.advice(self.alerts, self._is_judged)]))

    @cached_property
    def drift(self) -> pl.DataFrame:
        """One row per column: kind, psi, p, status, and its blank and unseen shares."""
        return pl.DataFrame([_summary(each) for each in self.columns])

    @cached_property
    def bins(self) -> pl.DataFrame:
        """column, kind, bin, training, now, psi: the score's bins, and then each column's."""
        return pl.concat(bin_table(each) for each in (self.score, *self.columns))

    @property
    def gains(self) -> pl.DataFrame:
        """side ("real" or "forecast"), share, gain, low, high, lift."""
        outcomes = self.performance.outcomes
        if outcomes is None or outcomes.gains is None:
            raise TenfoldError("Gain and lift need a target of two classes, and outcomes of both.")
        return outcomes.gains

    @property
    def calibration(self) -> pl.DataFrame:
        """predicted, observed, low, high, rows: by bins of the prediction."""
        if self.performance.outcomes is None:
            raise TenfoldError(f'Calibration needs outcomes. Add "{self.model.target.name}".')
        return self.performance.outcomes.calibration

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: strict JSON, in which an undefined figure is None."""
        target = self.model.target
        data: dict[str, Any] = plain(
            {
                "ok": self.ok,
                "headline": self.headline,
                "alerts": self.alerts,
                "model": self.model.name,
                "task": target.task,
                "target": target.name,
                "positive": target.positive,
                "rows": self.rows,
                "thresholds": {"max_psi": self.max_psi, "max_shortfall": self.max_shortfall},
                "score": _with_bins(self.score),
                "columns": [_with_bins(each) for each in self.columns],
                "performance": self._performance_as_data(),
                "effect": self.effect,
                "findings": self.findings,
                "notices": self.notices,
                "seed": self.seed,
            }
        )
        return data

    def _performance_as_data(self) -> dict[str, Any] | None:
        found = self.performance
        if found.outcomes is None:
            return None
        return {
            "rows_with_outcome": self.rows_with_outcome,
            "contacts": found.contacts,
            "has_validated_forecast": found.has_validated_forecast,
            "checks": self.checks,
            "gains": found.outcomes.gains,
            "calibration": found.outcomes.calibration,
        }


def bin_table(drift: Drift) -> pl.DataFrame:
    shares = drift.shares
    own = {"bin": shares.labels, "training": shares.before, "now": shares.now, "psi": shares.terms}
    table = pl.DataFrame({"column": drift.name, "kind": drift.kind, **own})
    return table.filter((shares.before > 0) | (shares.now > 0))


def _summary(drift: Drift) -> dict[str, Any]:
    blank_before, blank = drift.share(BLANK)
    return {
        "column": drift.name,
        "kind": drift.kind,
        "psi": drift.shares.psi,
        "p": drift.shares.p,
        "status": drift.status,
        "blank_in_training": blank_before,
        "blank": blank,
        "unseen": drift.share(UNSEEN)[1],
        "largest_change": wording.change(drift),
    }


def _with_bins(drift: Drift) -> dict[str, Any]:
    return _summary(drift) | {"bins": bin_table(drift).drop("column", "kind")}
