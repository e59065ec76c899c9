import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader import text

NOUNS = st.lists(st.sampled_from(["ship", "coin", "king", "loom", "ring", "shell"]), min_size=1, max_size=6)
TITLES = st.lists(NOUNS.map(" ".join), min_size=1, max_size=12)


def test_stems_and_stop_words_follow_the_language():
    vectors, words = text.term_weights(["Les chevaux", "Un cheval"], [None, "et le cheval"], "fr")
    assert words == ["cheval"]
    assert vectors.toarray().tolist() == [[1], [1]]
    assert text.term_weights(["Les chevaux"], [None], "english")[1] == ["chevaux", "les"]


def test_an_accent_is_one_letter_however_it_is_encoded():
    assert text.term_weights(["cr\u00e8che", "cre\u0300che"], [None, None], "french")[1] == ["crèche"]


def test_texts_with_no_words_have_no_neighbours():
    vectors, words = text.term_weights(["The", "?"], [None, ""])
    assert words == []
    assert [len(others) for others, _ in text.most_similar(vectors, 5, 0.05)] == [0, 0]


def test_an_unknown_language_gets_a_suggestion():
    with pytest.raises(EnfiladeError, match="Did you mean 'french'"):
        text.term_weights(["x"], ["y"], "frensh")


@given(TITLES)
def test_weights_equal_plain_tf_idf_where_there_is_nothing_to_stem(titles):
    vectors, words = text.term_weights(titles, [None] * len(titles))
    assert vectors.toarray() == pytest.approx(
        TfidfVectorizer(vocabulary=words).fit_transform(titles).toarray()
    )


@given(TITLES, st.integers(1, 4))
def test_the_most_similar_equal_a_sort_of_all_pairs_whatever_the_block(titles, most):
    vectors, _ = text.term_weights(titles, [None] * len(titles))
    cosines = np.round((vectors @ vectors.T).toarray(), 6)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK", 25)
        for row, (others, values) in enumerate(text.most_similar(vectors, most, 0.3)):
            ranked = sorted((-c, other) for other, c in enumerate(cosines[row]) if other != row and c > 0.3)
            assert list(zip(-values, others, strict=True)) == ranked[:most]
