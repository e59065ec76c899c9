"""Term weights of titles and texts, and each text's most similar others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from unicodedata import normalize

import numpy as np
from scipy import sparse

from enfilade_cypher.errors import UnknownId

WORD = re.compile(r"\w\w+")

#: Similarities held in memory at once, whatever the size of the collection.
BLOCK = 8_000_000


def language_name(language: str) -> str:
    """The stemmer's name for a language, from that name or a two-letter code."""
    import Stemmer
    from stop_words import LANGUAGE_MAPPING

    wanted = language.strip().lower()
    name = LANGUAGE_MAPPING.get(wanted, wanted)
    known = {*Stemmer.algorithms(), *LANGUAGE_MAPPING.values()}
    if name not in known:
        raise UnknownId("language", language, known)
    return name


def _stop_words(language: str) -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    from stop_words import LANGUAGE_MAPPING, get_stop_words

    # The package's own English list is made for web pages, and would drop "ring", "shell" and "man".
    if language == "english":
        return ENGLISH_STOP_WORDS
    return frozenset(get_stop_words(language) if language in LANGUAGE_MAPPING.values() else ())


def term_weights(
    titles: Sequence[str | None], texts: Sequence[str | None], language: str = "english"
) -> tuple[sparse.csr_array, list[str]]:
    """TF-IDF of each title with its text, as rows of length one, and a readable word for each column.

    Words are lower-cased and stemmed, and stop words left out. A term weighs its count times
    ln((1 + texts) / (1 + texts with it)) + 1. A column is named by its commonest spelling.
    """
    import Stemmer
    from sklearn.feature_extraction.text import TfidfTransformer

    language = language_name(language)
    documents = [
        WORD.findall(normalize("NFKC", f"{title or ''} {text or ''}").lower())
        for title, text in zip(titles, texts, strict=True)
    ]
    uses, stop = Counter(chain.from_iterable(documents)), _stop_words(language)
    words = sorted(uses.keys() - stop, key=lambda word: (-uses[word], word))
    if not words:
        return sparse.csr_array((len(documents), 0)), []
    stems = Stemmer.Stemmer(language).stemWords(words) if language in Stemmer.algorithms() else words
    _, commonest, columns = np.unique(np.array(stems, object), return_index=True, return_inverse=True)
    column_of = dict.fromkeys(stop, -1) | dict(zip(words, columns.tolist(), strict=True))
    column = np.fromiter(map(column_of.__getitem__, chain.from_iterable(documents)), np.int32)
    row = np.repeat(np.arange(len(documents), dtype=np.int32), [len(document) for document in documents])
    kept = column >= 0
    counts = sparse.csr_array(
        (np.ones(kept.sum()), (row[kept], column[kept])), shape=(len(documents), len(commonest))
    )
    return sparse.csr_array(TfidfTransformer().fit_transform(counts)), [words[i] for i in commonest]


def greatest(columns: np.ndarray, values: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The `most` greatest values with their columns, greatest first. Ties at six decimals go by column."""
    if len(values) > most:
        contenders = values >= np.partition(values, -most)[-most] - 1e-6
        columns, values = columns[contenders], values[contenders]
    values = values.round(6)
    best = np.lexsort((columns, -values))[:most]
    return columns[best], values[best]


def most_similar(
    vectors: sparse.csr_array, most: int, above: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each row of length one, the `most` other rows whose cosine is greatest and over `above`."""
    count = vectors.shape[0]
    transposed, step = vectors.T.tocsr(), max(1, BLOCK // max(count, 1))
    for start in range(0, count, step):
        for row, cosines in enumerate((vectors[start : start + step] @ transposed).toarray(), start):
            cosines[row] = 0
            others = np.flatnonzero(cosines > above)
            yield greatest(others, cosines[others], most)
