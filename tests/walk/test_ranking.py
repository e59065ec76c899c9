import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade.ranking import best


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from([-np.inf, -2.0, 0.0, 0.25, 0.5, 7.0]), st.booleans()), max_size=20),
    st.integers(0, 25),
    st.sampled_from([np.float32, np.float64]),
)
def test_the_best_are_those_of_a_full_sort_with_ties_by_index(cells, top, dtype):
    expected = sorted((-score, index) for index, (score, excluded) in enumerate(cells) if not excluded)[:top]
    excluded = [index for index, (_, out) in enumerate(cells) if out]
    found = best(np.array([score for score, _ in cells], dtype), excluded, top)
    assert found == ([index for _, index in expected], [-score for score, _ in expected])


def test_rounding_noise_does_not_break_a_tie():
    scores = np.array([0.1, 0.3, 0.30000004, 0.30000007, 0.9], np.float32)
    assert best(scores, [], 3)[0] == [4, 1, 2]
