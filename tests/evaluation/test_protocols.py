from hashlib import sha256

import numpy as np
import pytest

from enfilade.evaluation import plans
from enfilade.evaluation.cases import like_cases, next_cases, paper_cases
from enfilade.evaluation.exams import HIDDEN_AT_ONCE, Exam
from enfilade.evaluation.ranks import cross_validate
from enfilade.methods import popularity
from enfilade_loader.datasets import convert
from tests.support.museums import make_museum

WORKS = [{"id": id, "exhibit": exhibit} for id, exhibit in zip("abcde", "xxxyz", strict=True)]
VIEWS = [
    ("ann", "c", None, 1),
    ("ann", "a", 5, 2),
    ("ann", "c", 4, 3),
    ("ann", "b", 2, 4),
    ("ann", "d", None, 5),
    ("ann", "e", 5),
    ("bob", "a", 5, 1),
    ("bob", "a", None, 2),
]


def spelled(cases):
    ids = cases.museum.works.ids
    return [
        ("".join(ids[w] for w in q.works), ids[t])
        for q, t in zip(cases.queries(), cases.targets, strict=True)
    ]


def pairs(museum):
    return set(zip(museum.views.visitor.tolist(), museum.views.work.tolist(), strict=True))


def test_next_asks_for_first_viewings_and_tells_no_later_rating():
    cases = next_cases(make_museum(WORKS, VIEWS))
    assert spelled(cases) == [("c", "a"), ("ca", "b"), ("cab", "d")]
    assert cases.queries()[-1].given == [None, 5, 2]
    assert cases.museum.popularity.tolist() == [1, 1, 1, 1, 0]


def test_likes_learn_from_nothing_but_likes():
    cases = like_cases(make_museum(WORKS, VIEWS))
    assert spelled(cases) == [("ce", "a"), ("ae", "c"), ("ac", "e")]
    assert cases.museum.popularity.tolist() == [2, 0, 1, 0, 1]


def test_the_paper_predicts_views_rated_three_or_more_and_skips_lone_exhibits():
    museum = make_museum(WORKS, VIEWS)
    assert spelled(paper_cases(museum)) == [("cbde", "a"), ("abde", "c"), ("acbe", "d"), ("acbd", "e")]
    assert [target for _, target in spelled(paper_cases(museum, "exhibit"))] == ["a", "c"]


def test_a_repeat_of_the_hidden_view_leaves_with_it():
    assert paper_cases(make_museum(WORKS, VIEWS))[1:2].without_hidden().popularity.tolist() == [2, 1, 0, 1, 1]


def test_parties_are_dealt_in_the_order_of_their_digests(planted):
    order = sorted(set(planted.parties), key=lambda party: sha256(party.encode()).digest())
    assert {planted.parties[v] for v in next_cases(planted).fold(2).visitors} == set(order[2::5])


def test_no_fit_and_no_choice_of_settings_meets_a_tested_party(planted):
    def parties(visitors):
        return {planted.parties[visitor] for visitor in visitors}

    cases = next_cases(planted)
    stages = plans.five_folds(cases, None, 0)
    assert sorted(np.concatenate([stage.test.cases.hidden for stage in stages])) == cases.hidden.tolist()
    for stage in stages:
        tested = parties(stage.test.cases.visitors)
        for exam in [stage.test, *stage.tuning]:
            assert not (tested | parties(exam.cases.visitors)) & parties(exam.cases.museum.views.visitor)
        assert not tested & {party for exam in stage.tuning for party in parties(exam.cases.visitors)}


def test_a_tenth_of_the_parties_tunes_the_papers_task_and_is_not_tested(planted):
    (stage,) = plans.leave_one_out(paper_cases(planted), None, 0)
    aside, tested = (
        {planted.parties[v] for v in exam.cases.visitors} for exam in (stage.tuning[0], stage.test)
    )
    assert (len(aside), len(tested), aside & tested) == (3, 27, set())


def test_each_round_of_refitting_lacks_its_hidden_views_and_few_others(planted):
    rounds = Exam(paper_cases(planted), leave_out=True).rounds
    assert sum(map(len, rounds)) == len(paper_cases(planted))
    for cases in rounds:
        hidden = {(planted.parties[v], work) for v, work in zip(cases.visitors, cases.targets, strict=True)}
        gone = pairs(planted) - pairs(cases.museum)
        assert gone == {(v, work) for v, work in pairs(planted) if (planted.parties[v], work) in hidden}
        assert len(gone) <= 1.5 * HIDDEN_AT_ONCE * len(planted.views)


def test_a_sample_of_a_large_museum_needs_one_fit_and_follows_the_seed(make):
    cases = next_cases(make(visitors=1100))
    first, again, other = (plans.five_folds(cases, 50, seed) for seed in (0, 0, 1))
    assert [len(stage.test.cases) for stage in first] == [50]
    assert first[0].test.cases.hidden.tolist() == again[0].test.cases.hidden.tolist()
    assert first[0].test.cases.hidden.tolist() != other[0].test.cases.hidden.tolist()


@pytest.mark.parametrize(
    ("kind", "city", "protocol", "queries", "mrr"),
    [
        ("bird", None, next_cases, 6351, 0.050),
        ("bird", None, like_cases, 4914, 0.112),
        ("flickr", "Edin", next_cases, 2825, 0.345),
        ("flickr", "Toro", next_cases, 1550, 0.321),
        ("flickr", "Melb", next_cases, 2140, 0.202),
    ],
)
def test_popularity_matches_an_independent_measurement(datasets, kind, city, protocol, queries, mrr):
    frames = convert(kind, datasets / kind, city, report=len).frames
    rows = frames["views"].to_dicts()
    museum = make_museum(
        [{"id": id} for id in frames["presentations"]["id"]],
        [
            (r["visitor"], r["presentation"], r.get("rating"), r["time"] and r["time"].timestamp())
            for r in rows
        ],
        parties={row["visitor"]: row["party"] for row in rows},
    )
    ranks = cross_validate(protocol(museum), popularity.fit)
    assert (len(ranks.rank), ranks.mrr) == (queries, pytest.approx(mrr, abs=0.002))
