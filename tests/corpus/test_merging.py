import io
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st

from exactness.corpus import (
    Corpus,
    PhraseMerger,
    collocations,
    concordance,
    keywords,
    merge_phrases,
    phrases,
    read_conllu,
    read_texts,
)
from exactness.corpus.reading.objects import contents_of

from .samples import TREEBANK, zipf_text

words = st.sampled_from("abc")


@pytest.mark.parametrize(
    ("text", "found", "expected"),
    [
        ("a b c", ["b c", "a b"], "a b_c"),
        ("a b c", ["a b", "b c"], "a_b c"),
        ("a b c", ["a b", "a b c"], "a_b_c"),
        ("a b c d", ["a b", "c d", "a b c"], "a_b c_d"),
        ("x x x x x", ["x x"], "x_x x_x x"),
        ("a b", [], "a b"),
    ],
)
def test_overlaps(text, found, expected):
    assert list(merge_phrases([text.split()], map(str.split, found))) == [expected.split()]


@given(st.lists(st.lists(words, max_size=12)), st.lists(st.lists(words, min_size=2, max_size=4)))
def test_nothing_is_lost_and_no_phrase_is_left_whole(sentences, found):
    merged = merge_phrases(sentences, found, "+")
    assert [[x for token in tokens for x in token.split("+")] for tokens in merged] == sentences
    assert list(map(PhraseMerger(found, "+"), sentences)) == list(merged)
    for tokens in merged:
        assert all(token.split("+") in found for token in tokens if "+" in token)
        assert not any(tokens[i : i + len(x)] == x for x in found for i in range(len(tokens)))


def test_a_ranking_applies_to_another_corpus_but_not_across_punctuation():
    found = phrases([["new", "york"]] * 2)
    corpus = Corpus.from_texts(["In New York. New, York", "", "New York"])
    assert list(merge_phrases(corpus, found)) == [["in", "new_york"], ["new", "york"], ["new_york"]]
    assert list(merge_phrases(corpus, found, by_document=True)) == [
        ["in", "new_york", "new", "york"],
        [],
        ["new_york"],
    ]


def test_it_streams_and_a_spent_stream_says_so():
    sentences = iter(zipf_text(100_000))
    merged = merge_phrases(sentences, [("w0", "w1")])
    next(iter(merged))
    assert len(list(sentences)) > 4000
    with pytest.raises(ValueError, match="only once"):
        list(merged)


def test_a_string_is_not_a_phrase():
    with pytest.raises(TypeError, match="'new', 'york'"):
        merge_phrases([], ["new york"])


def test_documents_and_metadata_are_kept(tmp_path):
    texts = ["New York, new ale. New_York", "", "Old ale in New York", "Old ale. Old tea."]
    by_hand = [text.replace("New York", "New_York") for text in texts]
    fields = {"year": [1, 2, 3, 4]}
    corpus, expected = Corpus.from_texts(texts, fields), Corpus.from_texts(by_hand, fields)
    found = [("new", "york"), ("never", "seen")]
    for by_document in False, True:
        merged = merge_phrases(corpus, found, by_document=by_document)
        assert (Corpus(merged).metadata, list(Corpus(merged))) == (corpus.metadata, list(expected))
        for analysis in collocations, partial(phrases, min_count=1):
            assert analysis(merged, correction="holm") == analysis(expected, correction="holm")
    other = Corpus.from_texts(["tea", "jam tea"])
    assert keywords(merged, other) == keywords(expected, other)
    for i, text in enumerate(texts):
        (tmp_path / f"{i}.txt").write_text(text)
    files, merged = Corpus(read_texts(tmp_path)), merge_phrases(read_texts(tmp_path), found)
    assert (Corpus(merged).documents, Corpus(merged).metadata) == (files.documents, files.metadata)
    assert collocations(merged) == collocations(expected)


@pytest.mark.parametrize("given", [list, np.array, Corpus])
def test_rows_stay_units(given):
    merged = merge_phrases(given([[1, 2, 3], [4, 1, 2]]), [(1, 2)], by_document=True)
    assert list(merged) == [["1_2", 3], [4, "1_2"]] and contents_of(merged).rows_are_units


@pytest.mark.parametrize("given", [Corpus.from_texts, lambda x: [x[0].lower().split()]])
def test_phrases_are_spelt_as_the_text_is(given):
    found = [("New", "York"), ("O\u2019Neil", "Street")]
    merged = merge_phrases(given(["New York O'Neil Street"]), found)
    assert list(merged) == [["new_york", "o'neil_street"]]


def test_case_counts_where_the_text_keeps_it():
    tokens = ["New", "York", "new", "york"]
    assert list(merge_phrases([tokens], [("New", "York")])) == [["New_York", "new", "york"]]
    merger = PhraseMerger(phrases([["New", "York"]] * 2))
    assert merger(tokens) == merger(" ".join(tokens)) == ["New_York", "new", "york"]
    assert PhraseMerger([("Well-known", "Fact")])("A well-known FACT") == ["a", "well_known_fact"]


def test_finding_and_merging_in_one_reading():
    text = [[], *zipf_text(40_000, words=50), []]
    find = partial(phrases, min_count=30)
    merged = merge_phrases(iter(text), find)
    assert list(merged) == list(merged) == list(merge_phrases(text, find(text))) != text


PIECES = [
    "a",
    "B",
    "a b",
    "b-a",
    "l'a",
    " ",
    " ",
    ", ",
    ". ",
    "\n",
    "\n\n",
    "-\n",
    "<br>",
    "\u00a3",
]
OPTIONS = [
    {},
    {"lowercase": False, "hyphens": "keep", "language": "fr", "symbols": True},
    {"breaks": "line"},
    {"breaks": "punctuation"},
    {"tokenizer": str.split},
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(OPTIONS))
def test_serving_agrees_with_training(text, options):
    corpus = Corpus.from_texts([text], **options)
    found = phrases(pickle.loads(pickle.dumps(corpus)), max_length=2, min_count=1, fragments=True)
    merger = pickle.loads(pickle.dumps(PhraseMerger(found, "+")))
    assert [merger(text)] == list(merge_phrases(corpus, found, "+", by_document=True))
    assert list(merge_phrases(corpus, merger)) == list(merge_phrases(corpus, found, "+"))


def test_a_tokenizer_that_was_not_stored_is_asked_for():
    def tokenizer(text):
        return text.split("/")

    found = phrases(pickle.loads(pickle.dumps(Corpus.from_texts(["a/b"] * 2, tokenizer=tokenizer))))
    merger = pickle.loads(pickle.dumps(PhraseMerger(found)))
    assert merger(["a", "b"]) == PhraseMerger(found, tokenizer=tokenizer)("A/b") == ["a_b"]
    with pytest.raises(ValueError, match="tokenizer=function"):
        merger("a/b")


def test_what_a_merger_takes():
    merger = PhraseMerger([("a", "b")])
    for tokens in ("a", "b"), iter("ab"), np.array(["a", "b"]):
        assert merger(tokens) == ["a_b"]
    assert merger([]) == merger("") == merger(None) == []
    for wrong in b"a b", [["a", "b"]], ["a", ["b"]], 1.5:
        with pytest.raises(TypeError):
            merger(wrong)
    with pytest.raises(ValueError, match="lowercase"):
        PhraseMerger([], lower=True)


def test_a_merger_is_an_analyzer():
    text = pytest.importorskip("sklearn.feature_extraction.text")
    from sklearn.base import clone

    vectorizer = clone(text.CountVectorizer(analyzer=PhraseMerger([("new", "york")])))
    vectorizer = pickle.loads(pickle.dumps(vectorizer.fit(["New York is new."])))
    assert vectorizer.vocabulary_ == {"is": 0, "new": 1, "new_york": 2}
    assert vectorizer.transform(["new york, new york"]).toarray().tolist() == [[0, 0, 2]]


def test_sentences_are_not_taken_for_documents():
    corpus, found = Corpus.from_texts(["A b. C.", "A b"]), [("a", "b")]
    for merged in corpus, merge_phrases(corpus, found):
        with pytest.raises(TypeError, match="each sentence would become a document"):
            Corpus.from_documents(merged)
    rows = [["a", "b", "c"], ["a", "b"]]
    for merged in merge_phrases(corpus, found, by_document=True), merge_phrases(rows, found):
        assert list(Corpus.from_documents(merged, {"n": [1, 2]}).select(n=1)) == [["a_b", "c"]]


def test_phrases_of_lemmas_are_not_looked_for_among_words():
    found = phrases(read_conllu(io.StringIO(TREEBANK)).layer("lemma"), max_length=2)
    merger = pickle.loads(pickle.dumps(PhraseMerger(found)))
    assert merger(["strong", "tea"]) == ["strong_tea"]
    with pytest.raises(ValueError, match="gave each word its lemma"):
        merger("Strong teas")
    stemming = PhraseMerger(found, tokenizer=lambda text: text.rstrip("s").split())
    assert stemming("Strong teas") == ["strong_tea"]


def test_a_second_pass_serves_as_it_trained(tmp_path):
    corpus = Corpus.from_texts(["New York City is big.", "In New York City.", "See New York."])
    Corpus(merge_phrases(corpus, [("New", "York")])).save(tmp_path / "once")
    once = Corpus.open(tmp_path / "once")
    found = collocations(once, first="new_york", second="city")
    trained = list(merge_phrases(once, found))
    merger = pickle.loads(pickle.dumps(PhraseMerger(found)))
    assert trained == list(merge_phrases(corpus, found)) == list(merge_phrases(corpus, merger))
    assert merger("In New York City. See New York.") == trained[1] + trained[2]
    assert trained[1:] == [["in", "new_york_city"], ["see", "new_york"]]
    assert PhraseMerger([("new_york", "city")])("New York City") == ["new_york_city"]
    with pytest.raises(ValueError, match="try 'new_york'"):
        concordance(once, "New York")


def test_rows_keep_the_options_of_their_ranking():
    found = collocations(Corpus.from_texts(["Well-known Name"], lowercase=False, hyphens="keep"))
    merger = PhraseMerger(row for row in found)
    assert merger("A Well-known Name") == ["A", "Well-known_Name"]
    assert merger(float("nan")) == merger(pytest.importorskip("pandas").NA) == []
    with pytest.raises(TypeError, match=r"merger\.phrases"):
        PhraseMerger(merger)


def test_a_phrase_runs_over_the_punctuation_inside_its_own_word():
    text, found = "AT&T stock. AT&T, stock. At. T stock", [("AT&T", "stock")]
    merged = ["at_t_stock", "at", "t", "stock", "at", "t", "stock"]
    assert list(merge_phrases(Corpus.from_texts([text]), found, by_document=True)) == [merged]
    assert PhraseMerger(found)(text) == merged


def test_words_that_a_treebank_splits_are_merged_and_stopped():
    rows = ["1-2\tdu", "1\tde", "2\tle", "3\tmonde", "4\tdo", "5\tn't", "6\tknow"]
    corpus = read_conllu(io.StringIO("".join(row + "\t_\tX" + "\t_" * 6 + "\n" for row in rows)))
    found = [("du", "monde"), ("Don't", "know")]
    assert list(merge_phrases(corpus, found)) == [["de_le_monde", "do_n't_know"]]
    kept = {row.words for row in collocations(corpus, stop_words=["don't"])}
    assert kept == {("de", "le"), ("le", "monde")}
