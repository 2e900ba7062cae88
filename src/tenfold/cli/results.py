"""A comparison written to its folder and shown in the terminal."""

from collections.abc import Iterable

from tenfold.cli.folder import MODEL, REPORT, RESULT, WORKBOOK, OutputFolder
from tenfold.cli.options import Folder
from tenfold.cli.printing import aligned, print_paragraphs, wrapped
from tenfold.errors import TenfoldError, counted
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import figure
from tenfold.metrics import METRICS

_SHOWN = {
    "binary": ("auc", "log_loss"),
    "multiclass": ("accuracy", "log_loss", "auc"),
    "regression": ("rmse", "mae", "r2"),
}


def comparison_folder(given: Folder, inputs: Iterable[object], *, with_model: bool) -> OutputFolder:
    if given.workbook and given.out is None:
        raise TenfoldError("--workbook needs a folder to write to. Give --out DIR.")
    names = [REPORT, *[MODEL] * with_model, RESULT, *[WORKBOOK] * given.workbook]
    return OutputFolder.checked(given.out, names, inputs)


def print_comparison(result: Comparison, closing: str) -> None:
    print(wrapped(_opening(result)), *_set_aside(result), "", sep="\n")
    print(_leaderboard(result), end="\n\n")
    print_paragraphs([*result.recommendation, closing])


def _opening(result: Comparison) -> str:
    columns = f" from {counted(len(result.features), 'column')}" if result.trained else ""
    return f"{result.source}: {result.goal}{columns} in {result.rows:,} rows, by {result.split}."


def _set_aside(result: Comparison) -> list[str]:
    return [wrapped(f"  Set aside: {each.column} {each.reason}.") for each in result.set_aside]


def _leaderboard(result: Comparison) -> str:
    # At a cutoff that was set for money, accuracy would only mislead.
    of_choices = result.stakes.terms.money or ("precision" if result.decision else "accuracy")
    wanted = dict.fromkeys([*_SHOWN[result.task], result.metric, of_choices])
    lead, *others = [name for name in wanted if name in result.measured]
    lengths = result.description_lengths
    parts = ["Model bits", "Error bits"] if lengths else []
    labels = [METRICS[name].label for name in others]
    rows = [["Model", METRICS[lead].label, "95% interval", *labels, *parts]]
    for model, found in result.metrics.items():
        value, *values = (figure(n, found[n].value) if n in found else "" for n in (lead, *others))
        bounds = (found[lead].low, found[lead].high) if lead in found else ()
        bits = (lengths[model].model_bits, lengths[model].error_bits) if lengths else ()
        interval = " to ".join(figure(lead, bound) for bound in bounds)
        rows.append([model, value, interval, *values, *(figure("mdl", each) for each in bits)])
    rows += [[model, f"failed: {reason}"] for model, reason in result.failures.items()]
    return aligned(rows)
