import pickle

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from exactness import Table, measures
from exactness.adapters import gensim_scorer, nltk_scorer, sklearn_scorer

from .corpus.samples import zipf_text

SENTENCES = zipf_text(4000) + [["in", "new", "york"], ["new", "york", "city"]] * 10


@pytest.fixture
def finder():
    return pytest.importorskip("nltk.collocations").BigramCollocationFinder


@pytest.mark.parametrize("name", measures.NAMES)
def test_nltk(finder, name):
    scores = dict(finder.from_documents(SENTENCES).score_ngrams(nltk_scorer(name)))
    assert scores["new", "york"] == getattr(measures, name)(Table.from_marginals(20, 20, 20, 4060))


def test_nltks_windows(finder):
    words = [word for sentence in SENTENCES for word in sentence]
    windowed = finder.from_words(words, window_size=4)
    scores = dict(windowed.score_ngrams(nltk_scorer(window_size=4)))
    whole = Table.from_marginals(windowed.ngram_fd["new", "york"], 60, 60, 3 * 4060)
    assert scores["new", "york"] == measures.fisher(whole)
    with pytest.raises(ValueError, match="window_size"):
        windowed.nbest(nltk_scorer(), 1)


@pytest.mark.parametrize("length", [2, 3, 4])
@pytest.mark.parametrize("text", ["x x x x x", "the bill of rights of the bill of sale the end"])
def test_nltks_longer_ngrams_score_by_their_weakest_link(length, text):
    finders, words = pytest.importorskip("nltk.collocations"), text.split()
    finder = getattr(finders, ["Bigram", "Trigram", "Quadgram"][length - 2] + "CollocationFinder")

    def count(part):
        return sum(tuple(words[i : i + len(part)]) == part for i in range(len(words)))

    for gram, score in finder.from_words(words).score_ngrams(nltk_scorer("dice")):
        cuts = [count(gram[:i]) + count(gram[i:]) for i in range(1, length)]
        assert score == pytest.approx(2 * count(gram) / max(cuts))


def test_gensims_second_pass_counts_a_token_and_a_pair_under_one_key():
    phrases = pytest.importorskip("gensim.models.phrases").Phrases
    text = [["new_york"]] * 9 + [["new", "york", "city"], ["x"] * 4] * 3
    options = {"min_count": 1, "threshold": 0.1, "scoring": gensim_scorer()}
    model = phrases(text, **options)
    assert (model.vocab["new_york"], model.vocab["new"]) == (12, 3)
    raised = Table.from_marginals(12, 12, 12, model.corpus_word_count)
    assert model.freeze().phrasegrams["new_york"] == measures.fisher(raised)
    assert phrases(model[text], **options).freeze()[["new_york"]] == ["new_york"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["fisher", "g2", "pmi"])
def test_scikit_learn(classes, name):
    selection = pytest.importorskip("sklearn.feature_selection")
    random = np.random.default_rng(0)
    y = np.array(["a", "b", "c"])[random.integers(classes, size=60)]
    counts = random.poisson(0.4, (60, 30))
    counts[y == "b", 7], counts[:, 3] = 5, 0
    scorer = pickle.loads(pickle.dumps(sklearn_scorer(name)))
    fitted = selection.SelectKBest(scorer, k=1).fit(csr_matrix(counts), y)
    for term in 0, 7, 29:
        has = counts[:, term] > 0
        tables = [[[sum(x & has), sum(x & ~has)] for x in (y == k, y != k)] for k in set(y)]
        assert fitted.scores_[term] == pytest.approx(max(map(getattr(measures, name), tables)))
        if name == "fisher":
            assert fitted.pvalues_[term] == pytest.approx(
                min(1, classes * 10 ** -fitted.scores_[term])
            )
    assert name == "pmi" or fitted.get_support(indices=True).tolist() == [7]
    np.testing.assert_array_equal(
        selection.SelectKBest(scorer, k=1).fit(counts, y).scores_, fitted.scores_
    )
    with pytest.raises(ValueError, match="negative"):
        scorer(-counts, y)


def test_gensim():
    phrases = pytest.importorskip("gensim.models.phrases").Phrases
    model = phrases(SENTENCES, min_count=11, threshold=10, scoring=gensim_scorer("fisher"))
    model = pickle.loads(pickle.dumps(model))
    assert set(model.export_phrases()) == {"new_york"}  # "york city" is as strong, but too rare
    assert model.freeze()[["to", "new", "york"]] == ["to", "new_york"]


def test_a_scorer_pickled_by_release_0_1_still_opens():
    saved = (
        b"cexactness.adapters\n_GensimScorer\n)\x81}Vmeasure\ncexactness.measures\nfrequency\nsb."
    )
    assert pickle.loads(saved)(9, 9, 7, 50, 5, 100) == 7


def test_scikit_learns_other_targets():
    random = np.random.default_rng(0)
    counts, labels = random.poisson(0.6, (40, 12)), random.integers(2, size=(40, 3))
    scorer, y = sklearn_scorer(), labels[:, 0]
    for same in y[:, None], y.astype(float), y.astype(bool), y.astype(object), np.c_[y, 1 - y]:
        np.testing.assert_array_equal(scorer(counts, same), scorer(counts, y))
    best = [
        max(
            measures.fisher([[sum(x & has), sum(x & ~has)] for x in (label, ~label)])
            for label in labels.T == 1
        )
        for has in counts.T > 0
    ]
    for same in labels, csr_matrix(labels):
        assert scorer(counts, same)[0] == pytest.approx(best)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ([0.5, 1, 2], "continuous"),
        (np.array([[0.5], [1], [2]], object), "continuous"),
        ([0, np.nan, 1], "needs a class"),
        (["a", None, "b"], "needs a class"),
        ([[0, 2], [1, 1], [0, 1]], "only 0 and 1"),
        (["a", np.nan, "b"], "needs a class"),
        (np.asarray(["a" * 40, np.nan, "b"]), "needs a class"),
        ([["a"], ["a", "b"], []], "MultiLabelBinarizer"),
        ([{"a"}, {"a", "b"}, {"b"}], "MultiLabelBinarizer"),
        ([0, 1], "each of the 3 documents"),
    ],
)
def test_targets_that_are_not_classes(target, message):
    with pytest.raises(ValueError, match=message):
        sklearn_scorer()(np.eye(3), target)


def test_a_class_may_be_called_nan():
    scorer = sklearn_scorer()
    assert np.array_equal(scorer(np.eye(3), ["en", "nan", "en"]), scorer(np.eye(3), [0, 1, 0]))
