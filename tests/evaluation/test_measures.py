import ir_measures
import numpy as np
import pytest
from ir_measures import RR, P, R, SetF, nDCG
from scipy.stats import permutation_test
from sklearn.metrics import roc_auc_score

from enfilade.evaluation.cases import next_cases
from enfilade.evaluation.measures import accuracy, beyond_accuracy, holm, intervals, paired_tests
from enfilade.evaluation.ranks import barred, ranked
from tests.support.museums import make_museum


def test_the_measures_equal_those_of_ir_measures_and_scikit_learn(make):
    cases = next_cases(make())
    scores, out = np.random.default_rng(0).random((len(cases), 24)), barred(cases, cases.queries())
    ours = {name: each.mean() for name, each in accuracy(ranked(cases, scores.copy(), out, -np.inf)).items()}
    right = {str(case): {str(target): 1} for case, target in enumerate(cases.targets)}
    run = {str(c): {str(w): float(scores[c, w]) for w in np.flatnonzero(~out[c])} for c in range(len(cases))}
    same = {RR: "mrr", nDCG @ 10: "ndcg_at_10", P @ 5: "precision_at_5"} | {
        R @ k: f"recall_at_{k}" for k in range(1, 6)
    }
    for measure, value in ir_measures.calc_aggregate(same, right, run).items():
        assert ours[same[measure]] == pytest.approx(value)
    five = {case: dict(sorted(row.items(), key=lambda item: -item[1])[:5]) for case, row in run.items()}
    assert ours["f_at_5"] == pytest.approx(ir_measures.calc_aggregate([SetF], right, five)[SetF])
    areas = [roc_auc_score([w in right[case] for w in row], list(row.values())) for case, row in run.items()]
    assert ours["auc"] == pytest.approx(np.mean(areas))


def one_case(scores, nothing=-np.inf):
    """The visitor saw a, and b is hidden."""
    museum = make_museum(
        [{"id": id, "position": id} for id in "abcde"],
        [("v", "a", None, 1), ("v", "b", None, 2)],
        positions=[{"id": id, "x": 3.0 * number, "y": 0.0} for number, id in enumerate("abcde")],
    )
    cases = next_cases(museum)
    return cases, ranked(cases, np.array([scores], float), barred(cases, cases.queries()), nothing, 2)


def test_ties_share_their_mean_rank_which_recall_rounds_up():
    _, ranks = one_case([9, 0.1 + 0.2, 0.3, 1, 0])
    assert (ranks.mrr, ranks.recall(2), ranks.recall(3)) == (1 / 2.5, 0, 1)


@pytest.mark.parametrize(("score", "nothing"), [(0, 0), (-np.inf, -np.inf), (np.nan, -np.inf)])
def test_a_view_with_no_score_goes_last_and_fails(score, nothing):
    _, ranks = one_case([9, score, -1, -2, score], nothing)
    assert (ranks.rank[0], ranks.failed[0]) == (3.5, True)


def test_lists_are_judged_by_coverage_popularity_and_the_walk():
    assert beyond_accuracy(*one_case([9, 2, 0, 3, 1])) == pytest.approx(
        {"coverage": 2 / 5, "popularity_bias": (0.3 + 0.8) / 2, "metres": 9}
    )


def test_repeating_a_partys_queries_does_not_narrow_the_interval():
    values, parties = np.random.default_rng(0).normal(size=(1, 200)), np.arange(200)
    (once,) = intervals(values, parties)
    assert once == pytest.approx(values.mean() + np.array([-1.96, 1.96]) * values.std() / 200**0.5, abs=0.015)
    assert intervals(values.repeat(9, axis=1), parties.repeat(9))[0] == pytest.approx(once)


def test_the_paired_test_equals_scipys_exact_one_on_parties():
    gaps, parties = np.random.default_rng(1).normal(0.3, size=(1, 36)), np.arange(36) // 3
    exact = permutation_test([np.bincount(parties, gaps[0])], np.sum, permutation_type="samples").pvalue
    assert paired_tests(np.vstack([gaps, 0 * gaps]), parties) == pytest.approx([exact, 1], abs=0.006)


def test_holms_correction_never_reorders_and_never_passes_one():
    assert holm([0.01, 0.04, 0.03, 0.9, 0.6]) == pytest.approx([0.05, 0.12, 0.12, 1, 1])
