from dataclasses import replace

import numpy as np
import pytest

from enfilade.query import Query, View
from enfilade.tours.coverage import choose, quality
from enfilade.tours.foresight import FULL
from enfilade.tours.interview import step
from enfilade.tours.interview_shapes import InterviewRequest
from enfilade.tours.taste import fit
from enfilade_cypher.errors import UnknownId
from tests.support.museums import make_museum


@pytest.fixture(scope="module")
def taste(gallery):
    return fit(gallery())


def ask(taste, **keys):
    return step(taste.museum, taste, InterviewRequest(**{"stops": 2} | keys))


def converse(taste, rate, **keys):
    answers, steps = [], [ask(taste, **keys)]
    while not steps[-1].done:
        answers.append(View(steps[-1].question.id, rate(steps[-1].question.id)))
        steps.append(ask(taste, answers=answers, **keys))
    return answers, steps


def test_it_asks_about_different_kinds_and_stops_once_the_gain_is_under_the_cost(taste):
    answers, steps = converse(taste, lambda id: 5 if id.startswith("still") else 2)
    assert 2 <= len(answers) <= 6
    assert len({answer.presentation[:-1] for answer in answers[:3]}) == len(answers[:3])
    assert [one.gain > one.cost for one in steps] == [True] * len(answers) + [False]
    assert steps[-1].question is None


def test_the_gain_is_what_planning_again_would_add(gallery, simulated_ratings):
    taste = fit(gallery(views=simulated_ratings(lambda kind, number: kind)))
    found, similarity = ask(taste), taste.similarity
    work, now = taste.museum.works.index[found.question.id], choose(similarity, taste.mean, 2, swaps=False)
    shift = taste.likeness.rows(np.array([work]))[0] * taste.spread
    after = [taste.mean + answer * shift for answer in FULL]
    gains = [
        quality(similarity, mean, choose(similarity, mean, 2, swaps=False)) - quality(similarity, mean, now)
        for mean in after
    ]
    assert found.gain == pytest.approx(np.maximum(gains, 0).mean() / 1.3**2, rel=1e-4)
    assert found.quality == pytest.approx(quality(similarity, taste.mean, now), rel=1e-4)


def test_an_imagined_answer_moves_the_belief_as_a_real_one_does(taste):
    rated = taste.belief(Query([0], [4]))
    after = taste.belief(Query([0, 20], [4, 3 + rated.mean[20] + rated.spread[20]]))
    assert taste.shifts(rated, np.array([20]), np.arange(32))[0] == pytest.approx(
        after.mean - rated.mean, abs=1e-5
    )


@pytest.mark.parametrize(("rise", "cost", "spent"), [(None, 0.25, 0.75), (0.5, 1.75, 2.25)])
def test_benefit_is_quality_less_a_constant_or_rising_cost_and_a_skip_costs_too(taste, rise, cost, spent):
    found = ask(
        taste, answers=[View("still0", 5), View("battle0")], skipped=["portrait0"], cost=0.25, rise=rise
    )
    assert (found.asked, found.cost) == (3, cost)
    assert found.benefit == pytest.approx(found.quality - spent)


def test_dearer_questions_make_a_shorter_interview(taste):
    counts = [len(converse(taste, lambda id: 4, cost=cost)[0]) for cost in (0, 1, 100)]
    assert counts[0] > counts[1] > counts[2] == 0


def test_a_skip_says_nothing_of_taste_and_turns_to_another_kind(taste):
    first = ask(taste)
    second = ask(taste, skipped=[first.question.id])
    assert second.quality == first.quality
    assert second.question.id[:-1] != first.question.id[:-1]
    assert ask(taste, answers=[View(first.question.id)]) == second


def test_skipping_everything_ends_even_when_questions_are_free(taste):
    answers, _ = converse(taste, lambda id: None, cost=0)
    assert 4 <= len({answer.presentation for answer in answers}) == len(answers) <= 32


def test_an_answered_work_can_still_be_a_stop_and_a_viewed_one_cannot(taste):
    loved = [View("still0", 5)]
    assert ask(taste, answers=loved).quality > ask(taste, views=loved).quality


def test_a_work_hidden_since_the_fit_is_not_asked_about(taste):
    first = ask(taste).question.id
    museum = replace(taste.museum, corrections=[{"kind": "hide", "targets": [first]}])
    assert step(museum, taste, InterviewRequest(stops=2)).question.id != first


@pytest.mark.parametrize("size", [0, 1, 8])
def test_nothing_is_asked_when_the_tour_holds_every_work(size):
    assert ask(fit(make_museum([{"id": f"w{n}"} for n in range(size)])), stops=8).done


def test_an_unknown_work_is_named(taste):
    with pytest.raises(UnknownId, match="stil0"):
        ask(taste, skipped=["stil0"])
