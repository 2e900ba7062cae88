"""The money options, which together make one payoff."""

import math
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from tenfold.cli.options import MONEY, Limits, option
from tenfold.errors import TenfoldError

if TYPE_CHECKING:
    from tenfold.decisions import Payoff, Rule

_PRICES = ("revenue", "contact_cost", "cost_fp", "cost_fn")
_OF_ERRORS = ("cost_fp", "cost_fn", "cost_matrix")


@Parameter(name="*", group=MONEY)
@dataclass(frozen=True)
class Money:
    revenue: Annotated[str | None, option("X|COL", "What a response earns.")] = None
    contact_cost: Annotated[str | None, option("X|COL", "What a contact costs.")] = None
    fixed_cost: Annotated[float | None, option("X", "What running the campaign costs.")] = None
    population: Annotated[float | None, option("N", "People on the real list.")] = None
    budget: Annotated[float | None, option("X", "The most to spend on contacts, or inf.")] = None
    success_rate: Annotated[float | None, option("P", "The share that an offer wins over.")] = None
    spend: Annotated[str | None, option("COL", "What responders turned out to spend.")] = None
    base_rate: Annotated[float | None, option("P", "The true rate, if oversampled.")] = None
    cost_fp: Annotated[str | None, option("X|COL", "The cost of a false alarm.")] = None
    cost_fn: Annotated[str | None, option("X|COL", "The cost of a missed positive.")] = None
    cost_matrix: Annotated[
        str | None, option("FILE", "Costs: a row per actual class, a column per prediction.")
    ] = None

    def payoff(self, saved: "Payoff | None" = None) -> "Payoff | None":
        """The payoff that was given, if any. What was left out stays as in `saved`."""
        from tenfold.decisions import Campaign, ErrorCosts, Payoff

        given = {name: value for name, value in asdict(self).items() if value is not None}
        given |= {name: _price(given[name]) for name in _PRICES if name in given}
        given.pop("base_rate", None)
        errors = {name: given.pop(name) for name in _OF_ERRORS if name in given}
        if errors and (given or ("cost_matrix" in errors and len(errors) > 1)):
            one, *_, other = (f"--{name.replace('_', '-')}" for name in [*given, *errors])
            raise TenfoldError(
                f"{one} and {other} belong to different payoffs. Give a campaign, "
                "or --cost-fp and --cost-fn, or --cost-matrix."
            )
        if "cost_matrix" in errors:
            return Payoff.matrix(errors["cost_matrix"])
        if errors:
            return replace(saved if isinstance(saved, ErrorCosts) else Payoff.errors(), **errors)
        if given and isinstance(saved, Campaign):
            earning: dict[str, Any] = (
                {"revenue": None, "spend": None} if given.keys() & {"revenue", "spend"} else {}
            )
            return replace(saved, **{**earning, **given})
        return Payoff.campaign(**given) if given else None


@dataclass(frozen=True)
class Repricing(Money):
    """For a saved model. It takes all of `compare`'s options, so that scripts can share them."""

    population: Annotated[float | None, option("N", "No effect: the table is the real list.")] = (
        None
    )

    def keywords(self, saved: "Rule", limits: Limits) -> dict[str, Any]:
        """A new price leaves the saved limits as they are, and a new limit replaces them."""
        from tenfold.decisions import Campaign

        top, before = limits.top, saved.payoff
        keeps_limits = top is None and self.budget is None
        if isinstance(before, Campaign):
            before = replace(before, top=None, budget=before.budget if keeps_limits else None)
        payoff = replace(self, budget=None, population=None).payoff(before)
        if keeps_limits and saved.top and payoff and type(payoff) is type(before):
            top = str(saved.top)
        own = {"payoff": payoff, "top": top, "budget": self.budget, "base_rate": self.base_rate}
        return asdict(limits) | own


def _price(text: str) -> Any:
    """A number, or else the name of a column."""
    try:
        return number if math.isfinite(number := float(text)) else text
    except ValueError:
        return text
