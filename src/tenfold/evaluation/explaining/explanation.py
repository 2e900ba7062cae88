"""The explanations of one comparison."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from tenfold.evaluation.explaining.coefficients import coefficient_table, is_linear, reference_class
from tenfold.evaluation.explaining.effects import effect_table
from tenfold.evaluation.explaining.importance import importance_table
from tenfold.evaluation.explaining.responders import responder_table
from tenfold.evaluation.explaining.tree import Node, is_one_tree, read_nodes, rule_table, tree_table
from tenfold.evaluation.trained import Trained, bare
from tenfold.learners.training import Training
from tenfold.models.forms import Form
from tenfold.models.narrowing import slots_of
from tenfold.models.preparation import Prepared

# A small table may prove no column important, and its strongest are still worth a look.
_LEADING_COLUMNS = 4
# Their models can have the shape of a tree's or a logistic regression's, and are not such.
_LOOKALIKES = ("boosting", "discriminant", "forest", "network")


@dataclass(frozen=True, repr=False)
class Explanation:
    """Polars frames, each computed when it is first used, and empty where it does not apply."""

    trained: Trained
    training_rows: int
    """How many of the cases the models learned from. A separate test table's come after them."""
    ranking: tuple[str, ...]
    """The learners, the best first."""

    def __repr__(self) -> str:
        tables = "importance, effects, tree, rules, odds_ratios, responders"
        return f"<Explanation of {self.trained.model.name}: {tables}>"

    @cached_property
    def importance(self) -> pl.DataFrame:
        """column, value, low, high: the rise in held-out log loss or RMSE when it is shuffled."""
        return importance_table(self.trained.witnesses, self.trained.cases)

    @cached_property
    def effects(self) -> pl.DataFrame:
        """column, kind, value, position, class, prediction, share: partial dependence."""
        is_leading = (pl.int_range(pl.len()) < _LEADING_COLUMNS) & (pl.col("value") > 0)
        important = self.importance.filter(is_leading | (pl.col("low") > 0))
        # A recipe may have left the model fewer columns than the cases have.
        model, cases = self.trained.model, self._cases
        rows = slots_of(model.schema, cases.schema, cases.rows)
        names = [name for name in important["column"] if name in model.features]
        return effect_table(model, replace(cases, schema=model.schema, rows=rows), names)

    @cached_property
    def tree(self) -> pl.DataFrame:
        """node, parent, depth, condition, rows, estimate, prediction, is_leaf: in reading order."""
        return tree_table(self._nodes)

    @cached_property
    def rules(self) -> pl.DataFrame:
        """rule, rows, estimate, prediction: one IF-THEN rule for each leaf of `tree`."""
        return rule_table(self._nodes, self.trained.model.target)

    @property
    def tree_is_cut(self) -> bool:
        """Whether the tree is so large that `tree` and `rules` hold only its main branches."""
        return any(node.hides_more for node in self._nodes)

    @cached_property
    def odds_ratios(self) -> pl.DataFrame:
        """column, term, class, value: of `logistic`, or the coefficients of `linear`."""
        forms = self._forms("logistic" if self._cases.classes else "linear")
        linear = next((form for form in forms if is_linear(form)), None)
        return coefficient_table(linear, self._learned_from, self.trained.model.target)

    @property
    def reference_class(self) -> str | None:
        """The class that odds are taken against: the negative one, or else the most common."""
        target = self.trained.model.target
        return target.classes[reference_class(self._cases, target)] if target.classes else None

    @cached_property
    def responders(self) -> pl.DataFrame:
        """column, value, share, share_of_positives, share_of_rest, rate, lift."""
        return responder_table(self._cases, self.trained.model.target)

    @cached_property
    def _cases(self) -> Training:
        cases = self.trained.cases
        is_whole = len(cases) == self.training_rows
        return cases if is_whole else cases.take(np.arange(self.training_rows))

    @cached_property
    def _learned_from(self) -> Training:
        """The cases in the columns that a recipe has made, of which trees and weights speak."""
        forms = self.trained.forms.values()
        prepared = next((form for form in forms if isinstance(form, Prepared)), None)
        if prepared is None:
            return self._cases
        return replace(self._cases, schema=prepared.inner, rows=prepared.encode(self._cases.rows))

    @cached_property
    def _nodes(self) -> list[Node]:
        trees = (form for form in self._forms("tree") if is_one_tree(form))
        tree = next(trees, None)
        return (
            [] if tree is None else read_nodes(tree, self._learned_from, self.trained.model.target)
        )

    def _forms(self, learner: str) -> list[Form]:
        """The best first, but those of this name before any that the user may have renamed."""
        names = sorted(self.ranking, key=lambda name: not name.startswith(learner))
        forms = self.trained.forms
        return [bare(forms[n]) for n in names if n in forms and not n.startswith(_LOOKALIKES)]
