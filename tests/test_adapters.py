import pickle

import pytest

from exactness import Table, measures
from exactness.adapters import gensim_scorer, nltk_scorer

from .corpus.samples import zipf_text

SENTENCES = zipf_text(4000) + [["in", "new", "york"], ["new", "york", "city"]] * 10


@pytest.fixture
def finder():
    return pytest.importorskip("nltk.collocations").BigramCollocationFinder


@pytest.mark.parametrize("name", measures.NAMES)
def test_nltk(finder, name):
    scores = dict(finder.from_documents(SENTENCES).score_ngrams(nltk_scorer(name)))
    assert scores["new", "york"] == getattr(measures, name)(Table.from_marginals(20, 20, 20, 4060))


@pytest.mark.parametrize(("words", "window"), [("x x x x", 2), ("a b c d e", 3)])
def test_nltks_impossible_and_fractional_tables(finder, words, window):
    with pytest.raises(ValueError, match="count_pairs"):
        finder.from_words(words.split(), window).nbest(nltk_scorer(), 1)


def test_gensim():
    phrases = pytest.importorskip("gensim.models.phrases").Phrases
    model = phrases(SENTENCES, min_count=11, threshold=10, scoring=gensim_scorer("fisher"))
    model = pickle.loads(pickle.dumps(model))
    assert set(model.export_phrases()) == {"new_york"}  # "york city" is as strong, but too rare
    assert model.freeze()[["to", "new", "york"]] == ["to", "new_york"]
    with pytest.raises(ValueError, match="count_pairs"):
        phrases([["x"] * 4], min_count=1, scoring=gensim_scorer()).export_phrases()


def test_a_scorer_pickled_by_release_0_1_still_opens():
    saved = (
        b"cexactness.adapters\n_GensimScorer\n)\x81}Vmeasure\ncexactness.measures\nfrequency\nsb."
    )
    assert pickle.loads(saved)(9, 9, 7, 50, 5, 100) == 7
