"""Learners by name, with their settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from tenfold.errors import TenfoldError, suggestion
from tenfold.learners.algorithm import Algorithm, Range
from tenfold.learners.boosting import Boosting
from tenfold.learners.counting import Baseline, Bayes
from tenfold.learners.distances import Clusters, Neighbors
from tenfold.learners.enrichment import Enriched, Sampling
from tenfold.learners.estimators import Estimator
from tenfold.learners.forest import Forest
from tenfold.learners.linear import Discriminant, Linear, Logistic
from tenfold.learners.network import Network
from tenfold.learners.tree import Tree
from tenfold.learners.tuning import Tuned

BLEND = "blend"
# From the simplest to explain to the hardest: of two models that tie, the earlier is preferred.
ALGORITHMS: Mapping[str, type[Algorithm]] = {
    "baseline": Baseline,
    "logistic": Logistic,
    "linear": Linear,
    "discriminant": Discriminant,
    "tree": Tree,
    "bayes": Bayes,
    "clusters": Clusters,
    "neighbors": Neighbors,
    "network": Network,
    "forest": Forest,
    "boosting": Boosting,
}
_DEFAULT = ("logistic", "linear", "tree", "bayes", "neighbors", "network", "boosting")


@dataclass(frozen=True)
class Learner:
    """An unfitted algorithm with its preparation, under the name that results show."""

    name: str
    algorithm: Algorithm
    given: frozenset[str] = frozenset()

    @classmethod
    def of(cls, kind: Any, /, *, name: str | None = None, **settings: object) -> Self:
        """A learner from its name and settings, or from a scikit-learn estimator."""
        if not isinstance(kind, str):
            return cls(name or type(kind).__name__, _estimator(kind, settings))
        kind = kind.strip().lower()
        if kind not in ALGORITHMS:
            hint = suggestion(kind, [*ALGORITHMS, BLEND])
            raise TenfoldError(f'There is no --learner "{kind}" that takes settings. {hint}')
        ranges = {each.name: each.metadata["range"] for each in fields(ALGORITHMS[kind])}
        values = {key: _checked(kind, key, value, ranges) for key, value in settings.items()}
        spelled = ",".join(f"{key}={value:g}" for key, value in values.items())
        full_name = f"{kind}:{spelled}" if spelled else kind
        return cls(name or full_name, ALGORITHMS[kind](**values), frozenset(values))

    @classmethod
    def parse(cls, text: str) -> Self:
        """From the command's spelling, such as `tree:max_depth=4,min_leaf=50`."""
        kind, _, listed = text.partition(":")
        if kind.strip().lower() not in (*ALGORITHMS, BLEND):
            hint = suggestion(kind, [*ALGORITHMS, BLEND])
            raise TenfoldError(f'There is no --learner "{kind}". {hint}')
        pairs = [each.partition("=") for each in listed.split(",") if each.strip()]
        settings = {key.strip().lower(): value.strip() for key, _, value in pairs}
        return cls.of(kind, name=settings.pop("name", None), **settings)

    @property
    def complexity(self) -> int:
        kinds = list(ALGORITHMS.values())
        return kinds.index(type(self.algorithm)) if type(self.algorithm) in kinds else len(kinds)

    def suits(self, classes: int) -> bool:
        return self.algorithm.classifies if classes else self.algorithm.regresses


def _estimator(estimator: Any, settings: Mapping[str, object]) -> Estimator:
    if isinstance(estimator, type) or not all(hasattr(estimator, a) for a in ("fit", "get_params")):
        raise TenfoldError(
            f"A learner is a name or an instance of a scikit-learn estimator, not {estimator!r}."
        )
    if settings:
        raise TenfoldError("Give an estimator its settings when you make it.")
    return Estimator(estimator)


def _checked(kind: str, key: str, value: Any, ranges: Mapping[str, Range]) -> float:
    if key not in ranges:
        hint = suggestion(key, ranges) if ranges else "It takes none."
        raise TenfoldError(f'The learner "{kind}" has no setting "{key}". {hint}')
    allowed = ranges[key]
    try:
        number = float({"true": 1, "false": 0}.get(str(value).lower(), value))
    except (TypeError, ValueError):
        number = float("nan")
    if not allowed.least <= number <= allowed.most or (allowed.whole and number % 1):
        sort = "a whole number" if allowed.whole else "a number"
        raise TenfoldError(
            f'In the learner "{kind}", {key} is "{value}". '
            f"Give {sort} from {allowed.least:,g} to {allowed.most:,.0f}."
        )
    return int(number) if allowed.whole else number


@dataclass(frozen=True)
class Lineup:
    """What one comparison fits. The baseline comes first, and the rest from simple to complex."""

    algorithms: dict[str, Algorithm]
    blended: tuple[str, ...]
    """The members of the blend; none when there is no blend."""

    @classmethod
    def of(
        cls,
        wanted: Iterable[Any] | None,
        classes: int,
        *,
        tune: int | None = None,
        enrich: Sampling | None = None,
        enrich_ratio: float = 1.0,
    ) -> Self:
        _check_wrapping(classes, tune, enrich, enrich_ratio)
        learners, blend = _learners(wanted, classes)
        algorithms = {learners[0].name: learners[0].algorithm}
        for each in learners[1:]:
            algorithm = Tuned(each.algorithm, tune, each.given) if tune else each.algorithm
            algorithms[each.name] = (
                Enriched(algorithm, enrich, enrich_ratio) if enrich else algorithm
            )
        return cls(algorithms, tuple(e.name for e in learners if blend and e.algorithm.blends))


def _check_wrapping(classes: int, tune: int | None, enrich: str | None, ratio: float) -> None:
    if tune is not None and tune < 1:
        raise TenfoldError(f"--tune is {tune}. Give how many settings to try, such as 10.")
    if enrich not in (None, "over", "under"):
        raise TenfoldError(f'--enrich is "{enrich}". Give "over" or "under".')
    if enrich and not classes:
        raise TenfoldError("--enrich evens out classes, and this target is a number. Leave it out.")
    if not 0 < ratio <= 1:
        raise TenfoldError(f"--enrich-ratio is {ratio:g}. Give a ratio above 0 and at most 1.")


def _learners(wanted: Iterable[Any] | None, classes: int) -> tuple[list[Learner], bool]:
    """The learners to fit, and whether they are to be blended."""
    is_one = isinstance(wanted, str | Learner) or hasattr(wanted, "fit")
    given = [wanted] if is_one else list(wanted or [BLEND])
    named = [each for each in given if not (isinstance(each, str) and each.lower() == BLEND)]
    learners, blend = [_learner(each) for each in named], len(named) < len(given)
    for learner in learners:
        if not learner.suits(classes):
            cause = "numbers, not classes" if classes else "classes, not numbers"
            raise TenfoldError(
                f'The learner "{learner.name}" predicts {cause}. Choose another, or give --task.'
            )
    if blend and sum(each.algorithm.blends for each in learners) < 2:
        # A blend needs members, so asking for one alone brings those of the default set.
        defaults = [each for each in map(Learner.of, _DEFAULT) if each.suits(classes)]
        learners += [each for each in defaults if each.algorithm.blends or not wanted]
    distinct = dict.fromkeys([Learner.of("baseline"), *learners])
    return _named_apart(sorted(distinct, key=lambda each: each.complexity)), blend


def _learner(given: Any) -> Learner:
    if isinstance(given, Learner):
        return given
    return Learner.parse(given) if isinstance(given, str) else Learner.of(given)


def _named_apart(learners: list[Learner]) -> list[Learner]:
    taken, apart = {BLEND}, []
    for learner in learners:
        names = (f"{learner.name} ({n})" if n > 1 else learner.name for n in range(1, 10**6))
        apart.append(replace(learner, name=next(name for name in names if name not in taken)))
        taken.add(apart[-1].name)
    return apart
