"""Dividing a task's cases into those that choose settings and those that judge them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from enfilade.evaluation.cases import FOLDS, Cases
from enfilade.evaluation.exams import Exam
from enfilade_cypher.errors import EnfiladeError

#: The least data that can be divided.
PARTIES, QUERIES = 10, 20
#: Unless a sample is asked for, up to `WHOLE` queries are all put, and of more than that, `SAMPLE`.
WHOLE, SAMPLE = 50_000, 5_000
#: Leaving out needs more fits for more queries, so of more than twice this many, it puts this many.
LEFT_OUT = 2_500
#: The parties that one fold needs to stand for all five.
ONE_FOLD = 100
#: Settings are chosen on this many cases, where there are that many.
TUNING = 1000


@dataclass(frozen=True)
class Stage:
    """Settings are chosen on `tuning`, and then the method sits `test`."""

    tuning: Sequence[Exam]
    test: Exam


def require(cases: Cases, what: str) -> None:
    parties = len(np.unique(cases.parties))
    if parties < PARTIES or len(cases) < QUERIES:
        raise EnfiladeError(
            f"Too little data: this needs at least {PARTIES} parties with {what}, and {QUERIES} views to "
            f"predict. The museum has {parties} such parties and {len(cases)} such views. Load more visits."
        )


def leave_one_out(cases: Cases, sample: int | None, seed: int) -> list[Stage]:
    """The paper's design: a tenth of the parties choose the settings, and the rest judge."""
    aside = cases.parties % 10 == 0
    tested = cases[~aside]
    sample = sample or (LEFT_OUT if len(tested) > 2 * LEFT_OUT else None)
    tuning = Exam(cases[aside].sample(_tuning(sample), seed), leave_out=True)
    return [Stage([tuning], Exam(tested.sample(sample, seed), leave_out=True))]


def five_folds(cases: Cases, sample: int | None, seed: int) -> list[Stage]:
    """Each fold in turn judges. A sample is drawn from the first alone if that is large enough."""
    size = sample or (len(cases) if len(cases) <= WHOLE else SAMPLE)
    if len(cases.fold(0)) >= size and cases.parties.max() >= FOLDS * ONE_FOLD:
        return [hold_out(cases, 0, cases.fold(0).sample(size, seed), seed, _tuning(sample))]
    asked = np.isin(cases.hidden, cases.sample(size, seed).hidden)
    folds = [cases[asked & (cases.parties % FOLDS == number)] for number in range(FOLDS)]
    return [
        hold_out(cases, number, fold, seed, _tuning(sample)) for number, fold in enumerate(folds) if len(fold)
    ]


def hold_out(cases: Cases, number: int, tested: Cases, seed: int, size: int = TUNING) -> Stage:
    """Test on some cases of one fold. The other folds are dealt again, and choose the settings among them."""
    training, tuning, wanted = cases.without_parties(cases.fold(number)), [], size
    for inner in range(FOLDS):
        if wanted > size // 4:
            fold = training.fold(inner)
            museum = training.without_parties(fold).museum
            tuning.append(Exam(replace(fold.sample(wanted, seed), museum=museum)))
            wanted -= len(fold)
    return Stage(tuning, Exam(replace(tested, museum=training.museum)))


def _tuning(sample: int | None) -> int:
    """Whoever asks for a small sample wants a quick answer."""
    return int(np.clip(sample // 4, TUNING // 4, TUNING)) if sample else TUNING
