"""A comparison's answer in plain words."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.decisions import Campaign, Decision, costs_in_words
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import (
    FAMILIAR,
    figure,
    label,
    money,
    number,
    percent,
    with_interval,
)
from tenfold.metrics.estimate import LEVEL

_MOST_DECIMALS = 18


def recommend(result: Comparison) -> tuple[str, ...]:
    decision, campaign = result.decision, result.stakes.terms.campaign
    model = " ".join([*_model(result), *_rivals(result), *_final_set(result)])
    future = [result.time_order.sentence(result.metrics[result.best])] if result.time_order else []
    if decision is None:
        return tuple(filter(None, [_choice(result), model, *future, _without_costs(result)]))
    if campaign is None:
        headline, *details = _selection(result, decision)
    elif decision.run:
        headline, *details = _campaign(result, decision, campaign)
    else:
        headline, *details = _no_campaign(result, decision, campaign)
    return (headline, *details, *future, f"{_choice(result)} {model}")


def _choice(result: Comparison) -> str:
    if result.best == result.predictions.baseline and len(result.metrics) > 1:
        return "No model does better than the baseline, which ignores every column."
    if result.trained is None and len(result.metrics) == 2:
        return f"{result.best} is measured beside the baseline, which ignores every column."
    return f"The best model is {result.best}, chosen by {label(result.metric)}."


def _model(result: Comparison) -> Iterator[str]:
    found, baseline = result.metrics[result.best], result.metrics[result.predictions.baseline]
    shown = next(name for name in FAMILIAR[result.task] if name in found)
    of_class = f' for "{result.positive}"' if result.positive else ""
    against = f", against {figure(shown, baseline[shown].value)} for the baseline"
    against *= result.best != result.predictions.baseline
    yield f"Its {label(shown)}{of_class} is {with_interval(shown, found[shown])}{against}."
    if result.trained and result.best == "blend":
        yield f"It is {_mix(result.trained.blend)}."


def _mix(weights: Mapping[str, float]) -> str:
    """In whole percent that add up to 100: what is left over goes to the largest remainders."""
    parts = {name: int(100 * weight) for name, weight in weights.items()}
    by_remainder = sorted(parts, key=lambda name: parts[name] - 100 * weights[name])
    for name in by_remainder[: 100 - sum(parts.values())]:
        parts[name] += 1
    return ", ".join(f"{parts[name]}% {name}" for name in sorted(parts, key=lambda n: -weights[n]))


def _rivals(result: Comparison) -> Iterator[str]:
    best, names = result.best, list(result.predictions.outputs)
    pairs = result.differences.filter((pl.col("a") == best) | (pl.col("b") == best))
    is_real = pl.col("p_adjusted").fill_nan(1) <= 1 - LEVEL
    real, unclear = pairs.filter(is_real), pairs.filter(~is_real)
    tied = [name for name in names if name != best and name in {*unclear["a"], *unclear["b"]}]
    by = f"By {label(result.differences['metric'][0])}" if len(result.differences) else ""
    if result.predictions.baseline in real.filter(b=best)["a"]:
        yield f"{by} it is worse than the baseline, by more than chance."
    elif result.predictions.baseline in tied:
        yield f"{by} it is not distinguishable from the baseline."
    elif result.trained is None and tied:
        yield f"{by} it is not distinguishable from {_either(tied)}."
    # Learners are lined up from the simplest.
    elif simpler := [name for name in tied if names.index(name) < names.index(best)]:
        are = "is" if len(simpler) == 1 else "are"
        yield f"{by} it is not distinguishable from {_either(simpler)}, which {are} simpler."
    elif real.filter(a=best).height == len(names) - 1 > 1:
        yield "Its lead over every other model is more than chance."


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _final_set(result: Comparison) -> Iterator[str]:
    if final := result.final_metrics:
        # A campaign that is not run earns nothing, on any rows.
        amounts = ("profit", "cost") if result.decision and result.decision.run else ("cost",)
        shown = [name for name in ("auc", "rmse", *amounts) if name in final]
        figures = (f"{label(name)} is {with_interval(name, final[name])}" for name in shown)
        yield f"On the untouched final set its {' and its '.join(figures)}."


def _without_costs(result: Comparison) -> str:
    if result.task == "regression":
        return ""
    if result.task == "multiclass":
        return "For an answer in money, give the cost of each kind of error with --cost-matrix."
    return (
        "For an answer in money, give --revenue and --contact-cost (a campaign), "
        "or --cost-fp and --cost-fn (the costs of errors)."
    )


def _whom(result: Comparison, decision: Decision) -> str:
    campaign = result.stakes.terms.campaign
    if decision.share == 1:
        return "everyone"
    if not result.actions[result.best].limited:
        return _past_cutoff(result, decision)
    if campaign and campaign.budgets_by_row:
        return "those who together are expected to bring the most that the budget allows"
    order = "" if _gives_labels(result) else "best first, "
    return f"{_past_cutoff(result, decision)}, {order}until the limit is reached"


def _past_cutoff(result: Comparison, decision: Decision) -> str:
    assert decision.cutoff is not None
    if _gives_labels(result):
        return f'everyone whom {result.best} labels "{result.positive}"'
    if decision.cutoff_on == "expected_profit" and decision.cutoff == 0:
        return "everyone who is expected to bring more than they cost"
    ranking, cutoff = result.actions[result.best].ranking, number(decision.cutoff)
    if decision.cutoff_on == "score" and ranking is not None:
        cutoff = _telling_cutoff(decision.cutoff, ranking)
    return f"everyone whose {decision.cutoff_on.replace('_', ' ')} is at least {cutoff}"


def _gives_labels(result: Comparison) -> bool:
    return "auc" not in result.metrics[result.best]


def _telling_cutoff(cutoff: float, scores: FloatArray) -> str:
    """With the digits that it takes to select the same rows, as the reader applies it by hand."""
    below = scores[scores < cutoff].max(initial=-np.inf)
    least = scores[scores >= cutoff].min(initial=np.inf)
    spelled = number(cutoff)
    for decimals in range(len(spelled.partition(".")[2]) + 1, _MOST_DECIMALS):
        if below < float(spelled.replace(",", "")) <= least:
            return spelled
        spelled = f"{cutoff:,.{decimals}f}"
    return repr(cutoff)


def _reach(result: Comparison, decision: Decision) -> str:
    if not decision.share or decision.precision is None or decision.recall is None:
        return "Nobody is selected."
    return (
        f'About {decision.responses:,} of them will be "{result.positive}": '
        f"{percent(decision.precision)} of the list, and {percent(decision.recall)} of all."
    )


def _how_many(decision: Decision) -> str:
    share = percent(decision.share or 0)
    return f"{decision.contacts:,} of {decision.population:,.0f} ({share})"


def _campaign(result: Comparison, decision: Decision, campaign: Campaign) -> Iterator[str]:
    profit = decision.profit
    assert profit
    yield f"Contact {_how_many(decision)}, for an expected profit of {money(profit.value)}."
    yield f"Contact {_whom(result, decision)}. {_reach(result, decision)}{_leeway(decision)}"
    chance = decision.chance_of_loss or 0
    risk = "under 1%" if chance < 0.01 else f"{chance:.0%}"
    yield (
        f"The profit's 95% interval is {money(profit.low)} to {money(profit.high)}, and the chance "
        f"of a loss is {risk}.{_beside_everyone(result, decision)} {_credit(campaign)}"
    )


def _beside_everyone(result: Comparison, decision: Decision) -> str:
    everyone, gain = decision.contact_everyone, decision.gain_over_everyone
    assert everyone
    assert gain
    if decision.share == 1:
        return ""
    opening = f" Contacting everyone would {_earn(everyone.value)}"
    if gain.value >= 0:
        return f"{opening}, so the model adds {money(gain.value)}."
    if result.actions[result.best].limited:
        return f"{opening}, but the limit rules that out."
    return f"{opening}, which is {money(-gain.value)} more."


def _leeway(decision: Decision) -> str:
    if not decision.cutoff_range or not decision.share_range:
        return ""
    (low, high), (fewest, most) = decision.cutoff_range, decision.share_range
    on = " on expected profit" * (decision.cutoff_on == "expected_profit")
    return (
        f" Cutoffs{on} from {number(low)} to {number(high)}, which select {percent(most)} to "
        f"{percent(fewest)} of the rows, plausibly do as well."
    ) * (low < high and percent(fewest) != percent(most))


def _earn(amount: float) -> str:
    return f"{'lose' if amount < 0 else 'earn'} {money(abs(amount))}"


def _credit(campaign: Campaign) -> str:
    if campaign.success_rate < 1:
        return f"This assumes that {100 * campaign.success_rate:g}% of those reached are won over."
    return "This credits the contact with every response."


def _no_campaign(result: Comparison, decision: Decision, campaign: Campaign) -> Iterator[str]:
    assert decision.contact_everyone
    yield "Do not run this campaign: contact nobody."
    if decision.profit_if_run:
        reason = f"The best list would earn {with_interval('profit', decision.profit_if_run)}"
        if campaign.fixed_cost:
            reason += f", after the fixed cost of {money(campaign.fixed_cost)}"
    elif result.stakes.terms.floors or result.actions[result.best].limited:
        reason = "No list that pays keeps within the limits"
    else:
        reason = f'Nobody is likely enough to be "{result.positive}" to pay for the contact'
    yield f"{reason}. Contacting everyone would {_earn(decision.contact_everyone.value)}."


def _selection(result: Comparison, decision: Decision) -> Iterator[str]:
    baseline = result.metrics[result.predictions.baseline]
    cost = f", at an expected cost of {number(decision.cost.value)} a row" if decision.cost else ""
    if decision.share is None:
        yield f"Predict the class with the least expected cost{cost}."
    elif not decision.share:
        yield f'Select nobody as "{result.positive}"{cost}.'
    else:
        yield f'Select {_how_many(decision)} as "{result.positive}"{cost}.'
        yield f"Select {_whom(result, decision)}. {_reach(result, decision)}{_leeway(decision)}"
    if decision.cost:
        is_bound = bool(result.stakes.terms.top or result.stakes.terms.floors)
        yield (
            f"The cost's 95% interval is {number(decision.cost.low)} to "
            f"{number(decision.cost.high)}; with no model it would be "
            f"{number(baseline['cost'].value)}{', within the same limits' * is_bound}."
        )
        yield " ".join(costs_in_words(result.payoff, result.target))
