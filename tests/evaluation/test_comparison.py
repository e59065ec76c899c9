from dataclasses import replace

import numpy as np
import pytest

from enfilade.evaluation.cases import like_cases
from enfilade.evaluation.comparison import compare
from enfilade.evaluation.measures import accuracy
from enfilade.evaluation.ranks import cross_validate
from enfilade.evaluation.report import verdict
from enfilade.methods import METHODS, ease
from enfilade.pages import Section, bars, page
from enfilade_cypher.errors import EnfiladeError
from tests.support.museums import make_museum


@pytest.mark.parametrize("task", ["paper", "likes", "next"])
def test_on_uniformly_random_visits_no_method_beats_random(make, task):
    """The control for leaks. A method that had met the hidden views would be far outside the interval."""
    mode = "general" if task == "paper" else None
    rows = compare(make(seed=3, visitors=160), task, mode=mode, search=None).results
    chance = next(row for row in rows if row["method"] == "random")
    assert {row["method"] for row in rows} == set(METHODS)
    assert rows[0] is chance or chance["p_value"] > 0.05
    assert max(row["auc"] for row in rows) < 0.6


def test_a_companion_who_saw_the_same_works_does_not_give_the_answer_away():
    random = np.random.default_rng(0)
    routes = [random.permutation(60)[:6] for _ in range(40)]
    views = [(f"v{party}{who}", f"w{w}") for party, route in enumerate(routes) for who in "ab" for w in route]
    parties = {visitor: visitor[:-1] for visitor, _ in views}
    museum = make_museum([{"id": f"w{w}"} for w in range(60)], views, parties=parties)
    rows = compare(museum, "paper", methods=["ease", "visitor-graph"], search=None).results
    assert max(row["auc"] for row in rows) < 0.55


def test_that_control_would_catch_a_leak(make):
    cases = like_cases(make(seed=3, visitors=160))
    assert accuracy(cross_validate(cases, lambda _, mode: ease.fit(cases.museum, mode)))["auc"].mean() > 0.6


def test_a_planted_taste_is_found_and_the_same_seed_gives_the_same_numbers(planted):
    names = ["random", "ease", "unified-graph"]
    study = compare(planted, "likes", methods=names)
    assert [row["method"] for row in study.results][-1] == "random"
    assert study.results[-1]["p_value"] < 0.01
    assert f"use {study.results[0]['method']}, which really beats popularity" in study.verdict
    assert all(row["mrr_low"] < row["mrr"] < row["mrr_high"] for row in study.results)
    stored = replace(planted, tuned={("ease", "general"): {"regularisation": 1e9}})
    assert compare(stored, "likes", methods=names).results == study.results


@pytest.mark.parametrize(
    ("mrr", "chance", "said"),
    [(0.3, 0.01, "use ease, which really"), (0.3, 0.2, "popularity will do"), (0.1, 0.01, "use popularity")],
)
def test_the_verdict_claims_no_more_than_the_test_shows(mrr, chance, said):
    common = {"mode": "next", "recall_at_5": 0.5}
    rows = [
        {"method": "ease", "mrr": mrr, **common},
        {"method": "popularity", "mrr": 0.2, "p_value": chance, **common},
    ]
    assert said in verdict(rows, ["ease"])


@pytest.mark.parametrize("task", ["paper", "likes", "next"])
@pytest.mark.parametrize("views", [[], [("v", "a", 5, 1), ("v", "b", 5, 2)]])
def test_too_little_data_says_how_much_is_needed(task, views):
    with pytest.raises(EnfiladeError, match=rf"at least 10 parties .* has {len(views) // 2} such parties"):
        compare(make_museum([{"id": "a"}, {"id": "b"}], views), task)


def test_a_museum_with_nothing_but_views_is_evaluated_in_the_one_mode_it_can_be():
    random = np.random.default_rng(0)
    views = [(f"v{v}", f"w{w}") for v in range(10) for w in random.permutation(6)[:3]]
    study = compare(
        make_museum([{"id": f"w{w}"} for w in range(6)], views), "paper", methods=list(METHODS)[:-1]
    )
    assert {row["mode"] for row in study.results} == {"general"}
    assert "is left out. Too little data" in study.page(None, "paper")


def test_the_report_opens_with_the_verdict_and_needs_no_other_file(planted):
    study = compare(planted, "paper", methods=["combined-graphs", "popularity"])
    html = study.page("Tate & Lyle", "paper")
    assert html.index("Tate &amp; Lyle") < html.index("use combined-graphs") < html.index("<table")
    assert all(
        text in html for text in ("At one exhibit", "Untuned MRR", "Presentations viewed in a visit", "G:MV")
    )
    assert not any(text in html for text in ("<script", "<link", "src=", 'href="http'))


def test_a_museums_own_words_stay_text_in_a_page_and_its_plots():
    odd = "<b>$\\nope$</b>"
    html = page(odd, odd, [Section(odd, odd, [{odd: odd}], [bars([odd], [1], title=odd)])])
    assert "<b>" not in html
    assert html.count("&lt;b&gt;$\\nope$") == 9
