"""`tenfold monitor`."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from tenfold.cli import options
from tenfold.cli.money import Repricing
from tenfold.cli.options import option
from tenfold.cli.prepare import Redirecting
from tenfold.defaults import MAX_PSI, MAX_SHORTFALL

if TYPE_CHECKING:
    from tenfold.evaluation.monitoring import Monitoring

_ALERT = 1
_MOST_STABLE_SHOWN = 10


@Parameter(name="*", group=Group("Alerts (exit status 1)", sort_key=0))
@dataclass(frozen=True)
class Alerting:
    max_psi: Annotated[float, option("X", "The most drift of a column or the score.")] = MAX_PSI
    max_shortfall: Annotated[
        float, option("P", "The share by which a figure may miss its forecast.")
    ] = MAX_SHORTFALL
    ignore: Annotated[list[str], option("COL", "Raise no alert for this column's drift.")] = field(
        default_factory=list
    )


@Parameter(name="*", group=options.ROLES)
@dataclass(frozen=True)
class Columns:
    target: Annotated[str | None, option("COL", "The outcomes, if named otherwise now.")] = None
    weight: Annotated[str | None, option("COL", "How many rows each row stands for.")] = None


def monitor(
    model: Annotated[str, Parameter(help="The model.tenfold that compare or segment wrote.")],
    source: Annotated[str, options.source("New rows, with their outcomes if those are known.")],
    /,
    *,
    alerting: Alerting = Alerting(),
    columns: Columns = Columns(),
    money: Repricing = Repricing(),
    limits: options.Limits = options.Limits(),
    redirecting: Redirecting = Redirecting(),
    reading: options.Reading = options.Reading(),
    out: options.OutFolder = None,
    running: options.Running = options.Running(),
) -> int:
    import tenfold
    from tenfold.cli.folder import REPORT, RESULT, OutputFolder

    _spare_the_models_report(out)
    folder = OutputFolder.checked(out, [REPORT, RESULT], [model, source, money.cost_matrix])
    loaded = tenfold.load(model)
    result = tenfold.monitor(
        loaded,
        source,
        **asdict(alerting),
        **asdict(columns),
        **redirecting.keywords(),
        **reading.keywords(),
        **money.keywords(loaded.rule, limits),
        seed=running.seed,
        jobs=running.jobs,
    )
    folder.deliver(result, _print, as_json=running.json)
    return 0 if result.ok else _ALERT


def _spare_the_models_report(out: str | None) -> None:
    from pathlib import Path

    from tenfold.cli.folder import MODEL, RESULT
    from tenfold.errors import TenfoldError

    if out is not None and all(Path(out, name).is_file() for name in (MODEL, RESULT)):
        raise TenfoldError(
            f'"{out}" holds the report that came with a model, which this one would replace. '
            f"Give another folder, such as --out {Path(out, 'monitor')}."
        )


def _print(result: "Monitoring", closing: str) -> None:
    from tenfold.cli.printing import print_paragraphs, wrapped

    opening = f"{result.source}: {result.rows:,} rows, scored by {result.model.name}."
    known = f" The outcomes of {result.rows_with_outcome:,} test its forecast."
    print(wrapped(opening + known * bool(result.rows_with_outcome)))
    print("", _drift(result), "", sep="\n")
    if result.checks:
        print(_checks(result), end="\n\n")
    print(wrapped(result.headline), *(wrapped(f"  {a.message}") for a in result.alerts), sep="\n")
    print()
    print_paragraphs([*result.findings, closing])


def _drift(result: "Monitoring") -> str:
    from tenfold.cli.printing import aligned
    from tenfold.evaluation.monitoring.wording import change, index

    stable = [each for each in result.columns if each.status == "stable"]
    shown = [each for each in result.columns if each.status != "stable"]
    rows = [
        [name, index(each.shares.psi), each.status, change(each)]
        for name, each in [
            ("(score)", result.score),
            *((each.name, each) for each in shown + stable[:_MOST_STABLE_SHOWN]),
        ]
    ]
    table = aligned([["Column", "PSI", "Status", "Largest change"], *rows], words=(0, 2, 3))
    hidden = len(stable) - _MOST_STABLE_SHOWN
    return f"{table}\nand {hidden:,} more, all stable" if hidden > 0 else table


def _checks(result: "Monitoring") -> str:
    from tenfold.cli.printing import aligned
    from tenfold.evaluation.monitoring.wording import spelling
    from tenfold.report.blocks import between, spelled

    rows = [["Outcome", "Real", "95% interval", "Forecast", "Status"]]
    for check in result.checks.values():
        spell, real = spelling(check, result.model.target), check.real
        figures = spell(real.value), between(real.low, real.high, spell)
        rows.append([check.label, *figures, spelled(check.forecast.value, spell), check.status])
    return aligned(rows, words=(0, 4))
