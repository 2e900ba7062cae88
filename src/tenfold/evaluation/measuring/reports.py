"""Tables by fold and by class."""

import math
from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError, quoted
from tenfold.evaluation.census import Census
from tenfold.evaluation.measuring.entries import Entries
from tenfold.evaluation.measuring.estimates import estimate
from tenfold.evaluation.measuring.scorecard import Scorecard, scorecards
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.metrics import losses
from tenfold.metrics.confusion import BY_CLASS, most_probable
from tenfold.metrics.figure import weighted_mean
from tenfold.metrics.labels import find_class
from tenfold.metrics.undefined import ratio
from tenfold.tables import Target

_CONFUSION = pl.Schema(
    dict.fromkeys(("model", "actual", "predicted"), pl.String()) | {"rows": pl.Float64()}
)
_BY_CLASS = pl.Schema(
    dict.fromkeys(("model", "class", "metric"), pl.String())
    | dict.fromkeys(("value", "low", "high", "rows"), pl.Float64())
)


def fold_report(
    predictions: Predictions, *, target_class: object = None, confidence: float = 0.0
) -> pl.DataFrame:
    """A row per model and fold, then the folds' `mean` and sample `deviation`.

    With `target_class` it counts true and false positives and negatives, otherwise passes and
    failures. Either way a class counts as predicted only above the probability `confidence`.
    """
    if not 0 <= confidence < 1:
        raise TenfoldError(
            f"--confidence is {confidence:g}, which no probability could exceed or miss. "
            "Give a number from 0 to below 1."
        )
    code = None if target_class is None else _class_code(predictions.target, target_class)
    frames = scorecards(predictions).map(lambda card: _model_report(card, code, confidence))
    return stacked(frames)


def confusion(predictions: Predictions) -> pl.DataFrame:
    """The weighted rows of each actual and predicted class, for the models that choose one."""
    names = predictions.target.classes
    matrices = scorecards(predictions).map(
        lambda card: card.pooled.choices.matrix if "accuracy" in card.pooled.metrics else ()
    )
    rows = [
        (model, names[actual], names[predicted], float(count))
        for model, matrix in matrices.items()
        for (actual, predicted), count in np.ndenumerate(matrix)
    ]
    return pl.DataFrame(rows, schema=_CONFUSION, orient="row")


def per_class(predictions: Predictions) -> pl.DataFrame:
    """Precision, recall, specificity, F1 and AUC of each class against the rest."""
    by_class = {
        name: scorecards(_against_rest(predictions, code)).map(_of_positives)
        for code, name in enumerate(predictions.target.classes)
    }
    rows = [
        {"model": model, "class": name, **row}
        for model in predictions.outputs
        for name, by_model in by_class.items()
        for row in by_model[model]
    ]
    return pl.DataFrame(rows, schema=_BY_CLASS)


def stacked(by_model: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """One long frame, with a `model` column in front."""
    frames = [each.select(pl.lit(name).alias("model"), pl.all()) for name, each in by_model.items()]
    return pl.concat(frames, how="diagonal") if frames else pl.DataFrame()


def _of_positives(card: Scorecard) -> list[dict[str, object]]:
    size = float(card.pooled.weights[card.pooled.classes == 1].sum())
    return [
        {"metric": metric, "rows": size, **asdict(estimate(card, metric, card.figure(metric), 0))}
        for metric in (*BY_CLASS, "auc")
        if metric in card.pooled.metrics
    ]


def _against_rest(predictions: Predictions, code: int) -> Predictions:
    def two_columns(values: FloatArray | None) -> FloatArray | None:
        return None if values is None else np.column_stack([1 - values[:, code], values[:, code]])

    def reduced(output: Output) -> Output:
        choices, scores = output.choices, None
        if choices is None and output.probabilities is not None:
            choices = most_probable(output.probabilities)
        if predictions.target.task == "binary" and output.scores is not None:
            scores = output.scores if code else -np.nan_to_num(output.scores, nan=-np.inf)
        census = Census(output.census.against_rest[code]) if output.census else None
        return Output(scores, two_columns(output.probabilities), two_columns(choices), {}, census)

    return replace(
        predictions,
        target=replace(predictions.target, task="binary"),
        actual=(predictions.actual == code).astype(float),
        outputs={model: reduced(output) for model, output in predictions.outputs.items()},
    )


def _class_code(target: Target, name: object) -> int:
    if not target.classes:
        raise TenfoldError(
            f'--target-class is "{name}", but "{target.name}" is a number. Leave it out.'
        )
    code = find_class(name, target.classes)
    if code is None:
        raise TenfoldError(
            f'"{target.name}" holds {quoted(target.classes)}, but --target-class is "{name}". '
            "Name one of them."
        )
    return code


def _model_report(card: Scorecard, code: int | None, confidence: float) -> pl.DataFrame:
    names = card.layout.predictions.fold_names
    labels = [names[fold] if names else str(fold + 1) for fold in card.folds]
    folds = pl.DataFrame([_fold_row(entries, code, confidence) for entries in card.folds.values()])
    defined = folds.fill_nan(None)
    summary = pl.concat([defined.mean(), defined.std()]).fill_null(math.nan)
    frame = pl.concat([folds, summary])
    return frame.insert_column(0, pl.Series("fold", [*labels, "mean", "deviation"]))


def row_shares(entries: Entries, confidence: float) -> dict[str, FloatArray]:
    """What the fold report adds up, by entry."""
    if entries.output.census:
        return dict(entries.output.census.means)
    chosen, probabilities = entries.choices.chosen, entries.output.probabilities
    if probabilities is None:
        return {"passed": entries.choices.right}
    likeliest, sure = most_probable(probabilities), {}
    if confidence:
        above = probabilities > confidence
        likeliest, sure = likeliest * above, {"sure": above * 1.0, "claimed": chosen * above}
    return sure | {
        "passed": losses.given_to_truth(entries.classes, likeliest),
        "doubt": (1 - losses.given_to_truth(entries.classes, probabilities)) ** 2,
    }


def _fold_row(entries: Entries, code: int | None, confidence: float) -> dict[str, float]:
    row = {"rows": float(entries.weights.sum())}
    shares = row_shares(entries, confidence) if "accuracy" in entries.metrics else {}
    if shares and code is None:
        passed = float(np.sum(entries.weights * shares["passed"]))
        row |= {"pass": passed, "fail": row["rows"] - passed}
    elif shares and code is not None:
        row |= _hits(entries, code, shares.get("claimed"))
    values = {metric: entries.value(metric) for metric in entries.metrics}
    if "log_loss" in values:
        row |= _likelihoods(entries, -values["log_loss"], shares["doubt"])
    return row | values


def _hits(entries: Entries, code: int, claimed: FloatArray | None) -> dict[str, float]:
    """`claimed` holds the choices that were made with enough confidence, if not all were."""
    choices = entries.choices
    hits = (choices if claimed is None else replace(choices, chosen=claimed)).matrix[:, code]
    misses = np.maximum(choices.margins.actual - hits, 0)
    fp, tn = (float(np.delete(each, code).sum()) for each in (hits, misses))
    return {"tp": float(hits[code]), "fp": fp, "tn": tn, "fn": float(misses[code])}


def _likelihoods(entries: Entries, log_score: float, doubts: FloatArray) -> dict[str, float]:
    sizes = entries.choices.margins.actual
    shares = np.tile(ratio(sizes, sizes.sum()), (len(sizes), 1))
    return {
        "log_score": log_score,
        "log_lift": log_score + losses.log_loss(np.arange(len(sizes)), shares, sizes).value,
        "rmse": math.sqrt(weighted_mean(doubts, entries.weights).value),
    }
