from dataclasses import replace

import numpy as np
import pytest

from enfilade.evaluation import adaptive, interview
from enfilade.evaluation.panel import Panel
from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.datasets import convert
from tests.support.museums import make_museum


@pytest.fixture(scope="module")
def simulated(gallery, simulated_ratings):
    return gallery(views=simulated_ratings(lambda kind, number: (kind, number % 2)))


def closed(study, method, questions=None):
    return next(row for row in study.results if (row["method"], row.get("questions")) == (method, questions))


def test_more_questions_close_more_of_the_gap_for_simulated_people(simulated):
    study = interview.run(simulated)
    one, ten = (closed(study, interview.OURS, count) for count in (1, 10))
    assert 0 < one["gap_closed"] < 0.5 < ten["low"] < ten["gap_closed"] < ten["high"]
    assert ten["benefit"] < ten["quality"]
    assert "Benefit against questions" in study.page("A museum", "interview")


def test_adapting_beats_planning_blind_for_two_simulated_camps(gallery):
    random, ids = np.random.default_rng(0), gallery().works.ids
    views = [
        (f"v{person:03}", id, random.choice([4, 5] if (id < "p") == person % 2 else [1, 2]))
        for person in range(150)
        for id in ids
    ]
    study = adaptive.run(gallery(views=views))
    assert closed(study, "planned-blind")["gap_closed"] == 0 < closed(study, "adaptive-safe")["low"]
    assert "<svg" in study.page("A museum", "adaptive")


def test_nothing_is_learned_from_tested_people_or_their_parties(simulated):
    museum = replace(simulated, parties=["v149", *simulated.parties[1:]])
    taught = set(Panel(museum, 0, 5).taste.museum.views.visitor.tolist())
    assert taught == set(range(1, 120))


def test_too_few_ratings_say_how_many_are_needed(gallery):
    with pytest.raises(EnfiladeError, match=r"25 visitors who have each rated 10 .* There are 1 and 0"):
        interview.run(gallery(views=[("v", "still0", 5)]))


def test_likes_alone_cannot_judge_an_interview_since_every_answer_would_be_the_same(gallery):
    likes = [(f"v{person}", id, 5) for id in gallery().works.ids for person in range(30)]
    with pytest.raises(EnfiladeError, match="ratings that differ"):
        interview.run(gallery(views=likes))


def test_on_jester_the_protocol_has_its_known_ends_and_adapting_beats_planning_blind(datasets):
    views = convert("jester", datasets / "jester").frames["views"].select("visitor", "presentation", "rating")
    museum = make_museum([{"id": str(joke)} for joke in range(1, 101)], views.rows())
    panel = Panel(museum, 0, None)
    assert (panel.blind.mean(), panel.knowing.mean()) == pytest.approx((12.27, 22.70), abs=0.005)
    assert closed(adaptive.run(museum, sample=200), "adaptive-safe")["low"] > 0
