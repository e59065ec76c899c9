"""The default method: short walks over every kind of link, weighted by what the museum's own visitors chose."""

from collections.abc import Collection

import numpy as np

from enfilade.methods.learned_walk.blend import learn
from enfilade.methods.learned_walk.catalogue import Catalogue
from enfilade.methods.learned_walk.habits import Habits, Log, read_log
from enfilade.methods.learned_walk.scorer import LearnedWalk
from enfilade.methods.learned_walk.signals import Signals
from enfilade.methods.learned_walk.training import examples
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode
from enfilade_cypher.errors import UnknownId

#: The groups of signals that an ablation can leave out.
GROUPS = ("order", "co-visits", "popularity", "distance", "place", "properties", "themes", "text")


def fit(museum: Museum, mode: Mode, without: Collection[str] = ()) -> Scorer:
    for group in without:
        if group not in GROUPS:
            raise UnknownId("group of signals", group, GROUPS)
    ordered = mode == "next"
    catalogue, log = Catalogue(museum, without), read_log(museum, ordered)
    kin = catalogue.kin()

    def signals_from(known: Log) -> Signals:
        return Signals(catalogue, Habits(catalogue, kin, known, ordered, without), ordered)

    lessons = examples(museum, log, ordered, signals_from)
    signals = signals_from(log)
    prior = np.array([weight for _, weight in signals.priors()], np.float32)
    return LearnedWalk(museum, signals, learn(prior, lessons))
