import pickle
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.sparse import csr_array
from scipy.stats import binom

from exactness.corpus import Corpus, DocumentCounts, concordance, count_words, word_list
from exactness.corpus.comparing.thinning import _binomial

from .samples import documents, ngrams


def plain_counts(text, longest):
    return Counter(x for n in range(1, longest + 1) for x in ngrams(text, n))


@settings(max_examples=40)
@given(documents)
def test_each_documents_words_and_phrases(texts):
    shards = [
        DocumentCounts(Corpus.from_documents(x, {"n": [7] * len(x)}), max_length=3)
        for x in (texts[:1], texts[1:])
    ]
    counts = pickle.loads(pickle.dumps(sum(shards)))
    for table in counts, DocumentCounts.from_matrix(*counts.to_matrix(), counts.metadata):
        matrix, features = table.to_matrix()
        found = [{tuple(x): n for x, n in zip(features, row) if n} for row in matrix.toarray()]
        assert found == [plain_counts(text, 3) for text in texts]
        assert table.lengths.tolist() == [sum(map(len, text)) for text in texts]
        assert table.metadata == {"n": (7,) * len(texts)}
    assert count_words(chain(*texts)) == Counter(chain(*chain(*texts)))


@settings(max_examples=40)
@given(documents)
def test_a_word_list(texts):
    corpus, sizes = Corpus.from_documents(texts), np.array([sum(map(len, x)) for x in texts])
    each = [plain_counts(text, 2) for text in texts]
    found, whole = word_list(corpus, max_length=2), sum(each, Counter())
    assert [(x.words, x.count) for x in found] == sorted(whole.items(), key=lambda x: (-x[1], x[0]))
    assert word_list(corpus, max_length=2, top=3) == found[:3]
    for row in found:
        assert row.per_million == pytest.approx(1e6 * row.count / sizes.sum())
        if np.count_nonzero(sizes) > 1:
            own = np.array([x[row.words] for x in each])
            assert row.documents == np.count_nonzero(own)
            assert row.dp == pytest.approx(abs(own / row.count - sizes / sizes.sum()).sum() / 2)


def test_a_word_list_takes_filters_and_leads_to_its_lines():
    corpus = Corpus.from_texts(["The cup of tea, of course.", "A cup of Tea. Cup, of"])
    (row,) = word_list(corpus, min_length=2, max_length=3, min_documents=2, stop_words=["Of"])
    assert row.phrase == "cup of tea" and len(concordance(corpus, row)) == 2


def test_a_matrix_of_some_words_takes_the_true_lengths():
    counts = DocumentCounts.from_matrix(csr_array([[2], [1]]), ["tea"], lengths=[10, 20])
    assert word_list(counts)[0].per_million == pytest.approx(100_000)
    with pytest.raises(ValueError, match="at least the sum"):
        DocumentCounts.from_matrix(csr_array([[2], [1]]), lengths=[1, 20])
    with pytest.raises(ValueError, match="max_length 1 and 2"):
        counts + DocumentCounts([["a"]], max_length=2)


@pytest.mark.parametrize(
    ("count", "share"), [(2, 0.3), (7, 0.9), (30, 0.5), (900, 0.005), (200, 0.2), (5, 1.0)]
)
def test_thinning_keeps_a_binomial_number(count, share):
    draws = (np.arange(5000) + 0.5) / 5000
    kept = _binomial(np.full(5000, count), np.full(5000, share), draws)
    shares = np.bincount(kept, minlength=count + 1).cumsum() / 5000
    assert abs(shares - binom.cdf(np.arange(count + 1), count, share)).max() < 0.002
