import io
from collections import Counter, namedtuple

import numpy as np
import pytest
from scipy.sparse import csr_array

from exactness.corpus import (
    Corpus,
    PairCounts,
    collocations,
    concordance,
    count_words,
    keywords,
    phrases,
)
from exactness.corpus.text.function_words import FUNCTION_WORDS

SENTENCES = [["Strong", "tea", "."], ["We", "drank", "tea"]]


@pytest.fixture
def doc():
    tokens, vocab = pytest.importorskip("spacy.tokens"), pytest.importorskip("spacy.vocab")
    return tokens.Doc(
        vocab.Vocab(),
        words=["Strong", "tea", ".", "\n", "We", "drank", "tea"],
        spaces=[True, False, False, False, True, True, False],
        lemmas=["strong", "tea", ".", "\n", "we", "drink", "tea"],
        pos=["ADJ", "NOUN", "PUNCT", "SPACE", "PRON", "VERB", "NOUN"],
        heads=[1, 1, 1, 2, 5, 5, 5],
        deps=["amod", "ROOT", "punct", "dep", "nsubj", "ROOT", "obj"],
    )


def test_spacys_docs_spans_and_tokens(doc):
    for given in doc, [doc], doc[:], doc.sents, [list(x) for x in doc.sents], list(doc):
        assert collocations(given) == collocations([[x.lower() for x in s] for s in SENTENCES])


def test_spacys_annotations(doc):
    corpus = Corpus.from_documents([doc, list(doc.sents)], {"year": [1, 2]})
    (row,) = collocations(corpus.layer("lemma"), relation="obj")
    assert (row.words, row.count, row.documents) == (("drink", "tea"), 2, 2)
    assert phrases(corpus, pattern="ADJ NOUN")[0].phrase == "strong tea"
    assert list(Corpus.from_documents([doc], lowercase=False)) == SENTENCES
    assert concordance(corpus, "we")[0].left == "Strong tea. "


class Word:
    def __init__(self, text):
        self.text = text


@pytest.mark.parametrize(
    "token", [Word, lambda x: namedtuple("Token", "text start")(x, 0), lambda x: object()]
)
def test_other_libraries_tokens_are_refused(token):
    with pytest.raises(TypeError, match="different word"):
        collocations([[token("tea") for _ in range(300)]])


def test_a_sentinel_is_a_token():
    end = object()
    assert collocations([["tea", end]] * 300)[0].words == ("tea", end)


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (csr_array([[1, 2]]), "from_matrix"),
        (Counter("aab").most_common(), r"dict\(items\)"),
        (Counter({("a", "b"): 2}).most_common(), r"dict\(items\)"),
        (Counter({i: 20 - i for i in range(20)}).most_common(), r"dict\(items\)"),
    ],
)
@pytest.mark.parametrize("use", [collocations, PairCounts, lambda x: keywords(x, SENTENCES)])
def test_counts_are_not_sentences(use, wrong, advice):
    with pytest.raises(TypeError, match=advice):
        use(wrong)


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_frames_and_columns(package):
    frame = pytest.importorskip(package).DataFrame({"text": ["a b", "c"], "tokens": SENTENCES})
    for wrong in frame, frame["text"]:
        with pytest.raises(TypeError, match=r"Corpus\.from_texts"):
            collocations(wrong)
    assert collocations(frame["tokens"]) == collocations(SENTENCES)


def test_a_series_of_counts_is_counts():
    pandas = pytest.importorskip("pandas")
    counts = pandas.Series([1, 2, 4], ["a", "b", "a"])
    assert keywords(counts, SENTENCES) == keywords({"a": 5, "b": 2}, SENTENCES)
    pairs = pandas.DataFrame([("a", "b")] * 2).value_counts()
    assert collocations(pairs) == collocations({("a", "b"): 2})
    with pytest.raises(TypeError, match="set_index"):
        keywords(pandas.Series([1, 2]), SENTENCES)


def test_padding_and_missing_values():
    ids = np.array([[5, 6, 0], [0, 0, 7]])
    assert list(Corpus(ids, padding=0)) == list(Corpus(np.ma.masked_equal(ids, 0))) == [[5, 6], [7]]
    assert list(Corpus(ids, padding=np.int64(0))) == [[5, 6], [7]]
    for missing in float("nan"), np.float32("nan"):
        with pytest.raises(ValueError, match="NaN"):
            collocations([["a", missing]])
        assert list(Corpus([["a", missing]], padding=None)) == [["a"]]
    with pytest.raises(TypeError, match="weights"):
        collocations(ids / 2)
    with pytest.raises(TypeError, match="NoneType"):
        collocations([["a"], None])


def kept(words, stop_words):
    counts = count_words([words])
    return {row.words[0] for row in keywords(counts, counts, stop_words=stop_words)}


def test_stop_words_from_a_file(tmp_path):
    text = "\ufeff# common words\n#my list\nThe | an article\nof, and\r\ndon’t\n#tag\n"
    words = ["the", "of", "and", "don't", "#tag", "common", "article", "list"]
    (tmp_path / "stop").write_text(text, "utf-8")
    for given in io.StringIO(text), tmp_path / "stop":
        assert kept(words, given) == {"common", "article", "list"}
    assert kept(["the", "tea"], ["the\n"]) == {"tea"}


def test_stop_words_against_tagged_tokens():
    words = [("the", "DET"), ("can", "AUX"), ("can", "NOUN")]
    assert kept(words, ["the", ("can", "AUX")]) == {("can", "NOUN")}


def test_a_languages_stop_words_are_function_words():
    assert kept(["The", "of", ",", "1990", "states", "work", "us"], "en") == {"states", "work"}
    assert kept(["İÇİN", "ışık"], "tr") == {"ışık"}
    assert set(FUNCTION_WORDS) == {"en", "de", "fr", "es", "it", "pt", "nl", "ru", "tr"}
