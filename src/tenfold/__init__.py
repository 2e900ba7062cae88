"""Tenfold: a data-mining workbench.

Names are imported when they are first used, so that `tenfold --help` and `tenfold score` do not
wait for libraries that they have no need of.
"""

from typing import TYPE_CHECKING

from tenfold.late import late_names

__version__ = "0.1.0"

_PACKAGES = ("charts", "metrics", "preparation")
_HOMES = {
    "decisions": ["Decision", "Payoff"],
    "errors": ["TenfoldError"],
    "evaluation.compare": ["compare"],
    "evaluation.comparison": ["Comparison"],
    "evaluation.evaluate": ["evaluate"],
    "evaluation.monitoring": ["Monitoring", "monitor"],
    "exploration.cubes": ["Cube", "cube"],
    "exploration.profiling": ["Profile", "profile"],
    "exploration.segments": ["Segmentation", "segment"],
    "learners.catalog": ["Learner"],
    "metrics": ["Estimate"],
    "models.file": ["load"],
    "models.model": ["Model"],
    "models.scoring": ["score"],
    "models.sql": ["export"],
    "notices": ["Notice"],
    "patterns.cross_selling": ["cross_sell"],
    "patterns.itemsets": ["itemsets"],
    "patterns.rules": ["rules"],
    "patterns.sequences": ["sequences"],
    "preparation": ["Recipe", "prepare"],
    "report": ["write_report"],
    "report.workbook": ["write_workbook"],
    "tables": ["read"],
}

if TYPE_CHECKING:
    from tenfold import charts as charts
    from tenfold import metrics as metrics
    from tenfold import preparation as preparation
    from tenfold.decisions import Decision as Decision
    from tenfold.decisions import Payoff as Payoff
    from tenfold.errors import TenfoldError as TenfoldError
    from tenfold.evaluation.compare import compare as compare
    from tenfold.evaluation.comparison import Comparison as Comparison
    from tenfold.evaluation.evaluate import evaluate as evaluate
    from tenfold.evaluation.monitoring import Monitoring as Monitoring
    from tenfold.evaluation.monitoring import monitor as monitor
    from tenfold.exploration.cubes import Cube as Cube
    from tenfold.exploration.cubes import cube as cube
    from tenfold.exploration.profiling import Profile as Profile
    from tenfold.exploration.profiling import profile as profile
    from tenfold.exploration.segments import Segmentation as Segmentation
    from tenfold.exploration.segments import segment as segment
    from tenfold.learners.catalog import Learner as Learner
    from tenfold.metrics import Estimate as Estimate
    from tenfold.models.file import load as load
    from tenfold.models.model import Model as Model
    from tenfold.models.scoring import score as score
    from tenfold.models.sql import export as export
    from tenfold.notices import Notice as Notice
    from tenfold.patterns.cross_selling import cross_sell as cross_sell
    from tenfold.patterns.itemsets import itemsets as itemsets
    from tenfold.patterns.rules import rules as rules
    from tenfold.patterns.sequences import sequences as sequences
    from tenfold.preparation import Recipe as Recipe
    from tenfold.preparation import prepare as prepare
    from tenfold.report import write_report as write_report
    from tenfold.report.workbook import write_workbook as write_workbook
    from tenfold.tables import read as read
else:
    __all__, __getattr__, __dir__ = late_names(__name__, _HOMES, _PACKAGES)
