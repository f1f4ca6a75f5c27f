import io
import math
import re
from collections import Counter

import pytest
import regex
from hypothesis import given, strategies as st

from exactness import Table
from exactness.corpus import (
    Corpus,
    collocates,
    collocations,
    concordance,
    contrast,
    read_conllu,
    word_sketch,
)
from exactness.corpus.finding import matcher

from .samples import TREEBANK, corpora

TEXT = Corpus.from_texts(["Hot green tea cools. Green, tea.", "Strong ale. Stronger wine. A star."])


@pytest.mark.parametrize(
    ("node", "label", "expected"),
    [
        ("green tea", "green tea", {"hot", "cools"}),
        (("gr*", "tea"), ("gr*", "tea"), {"hot", "cools"}),
        ("strong*", "strong*", {"ale", "wine"}),
        ({"strong", "star", "unseen"}, "star|strong|unseen", {"ale", "a"}),
        ({"hot green", "strong"}, "hot green|strong", {"tea", "cools", "ale"}),
        (re.compile("s.*r"), "s.*r", {"wine", "a"}),
    ],
)
def test_kinds_of_node(node, label, expected):
    assert {row.words for row in collocates(TEXT, node)} == {(label, word) for word in expected}


def test_a_token_comes_before_a_pattern_or_a_phrase():
    text = [["a*", "one"], ["ab", "two"], ["a b", "six"], ["a", "b", "ten"]]
    assert [collocates(text, x)[0].words[1] for x in ("a*", "a b")] == ["one", "six"]


def found(corpus, node):
    return [line.node for line in concordance(corpus, node)]


PROSE = Corpus.from_texts(
    [
        "Mr. Fogg\u2019s well-known ice cream, in New York. Yes, sir! "
        "A sorbet and/or tea for £5, well done."
    ]
)
GERMAN = """\
1-2|Im|_|_|_|_|_|_|_|_
1|In|in|ADP|_|_|3|case|_|_
2|dem|der|DET|_|_|3|det|_|_
3|Haus|Haus|NOUN|_|_|0|root|_|SpaceAfter=No
4|,|,|PUNCT|_|_|3|punct|_|_
5|in|in|ADP|_|_|7|case|_|_
6|dem|der|DET|_|_|7|det|_|_
7|Hof|Hof|NOUN|_|_|3|conj|_|_
""".replace("|", "\t")


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("New York", ["New York"]),
        (("New", "YORK"), ["New York"]),
        (["New", {"York", "Delhi"}], ["New York"]),
        ("Mr. Fogg's", ["Mr. Fogg\u2019s"]),
        ("FOGG\u2019*", ["Fogg\u2019s"]),
        ("Well-known", ["well-known"]),
        ("well-*", ["well-known"]),
        ("Yes, sir", ["Yes, sir"]),
        ("and/or", ["and/or"]),
        ({"ice cream", "cream", "tea"}, ["ice cream", "tea"]),
        (re.compile("ice cream|sorbet"), ["ice cream", "sorbet"]),
        (
            re.compile(r"Sorbets?|(ice|sour)\s+cr.+|well-known"),
            ["well-known", "ice cream", "sorbet"],
        ),
        (re.compile("Fogg\u2019s"), ["Fogg\u2019s"]),
        (regex.compile(r"\p{Nd}|new york"), ["New York", "5"]),
    ],
)
def test_a_node_is_spelt_as_the_text_is(node, expected):
    assert found(PROSE, node) == expected


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("york new", "does not occur in the corpus$"),
        ("", "does not occur"),
        ("anti-*", "does not occur"),
        ("yes sir", """only with punctuation inside it; the query '"yes" "sir"'"""),
        (("yes", "sir"), "only with punctuation"),
        ("York. Yes", "across the end of a sentence"),
        ("£5", "the tokenizer drops '£'"),
        (",", "the tokenizer drops ','"),
        ('"yes" "," "sir"', "the tokenizer drops ','"),
        (re.compile(r"£\d+"), "the tokenizer drops '£'"),
        ("t?a*", "no wildcard"),
        ("tea|sorbet", "give a set"),
        (re.compile("(ice cream|sorbet)s?"), "a space stands between"),
        (re.compile("ice[- ]cream|sorbet"), "a space stands between"),
        (re.compile("well-?known|sorbet"), "a hyphen stands between"),
        (re.compile("[A-Z].*"), "lowercase=False"),
    ],
)
def test_the_error_says_why_a_node_was_not_found(node, message):
    with pytest.raises(ValueError, match=message):
        concordance(PROSE, node)


def test_case_counts_where_the_corpus_keeps_it():
    corpus = Corpus.from_texts(["Oil and tea"], lowercase=False)
    assert found(corpus, re.compile("[A-Z].*")) == ["Oil"]
    with pytest.raises(ValueError, match="'oil' does not occur in the corpus; 'Oil' does"):
        concordance(corpus, "oil")


def test_punctuation_that_is_a_token_is_found_but_is_no_word():
    text = [["the", "end", "of"], ["the", ",", "of"], ["*"], ["do", "n't"]]
    assert found(text, "the * of") == ["the end of"]
    assert found(text, "the, of") == found(text, "the , of") == ["the , of"]
    assert found(text, "*") == ["*"]
    assert found(text, "Don't") == found(text, re.compile("don't|won't")) == ["do n't"]
    with pytest.raises(ValueError, match="not a token of the corpus; try 'the end'"):
        concordance(text, "theend")


def test_a_multiword_token_is_found_as_it_was_written():
    treebank = read_conllu(io.StringIO(GERMAN))
    assert found(treebank, "im") == found(treebank, '[word="im"]') == ["Im"]
    assert found(treebank, "im Haus") == found(treebank, '"im" [tag="NOUN"]') == ["Im Haus"]
    assert found(treebank, re.compile("im|hof")) == found(treebank, '"im|hof"') == ["Im", "Hof"]
    assert found(treebank, "in dem") == ["Im", "in dem"]
    rows = (start + "\t_" * 8 + "\n" for start in ("1-2\tim", "1\tin", "2\tdem"))
    assert found(read_conllu(io.StringIO("".join(rows))), "im") == ["im"]
    with pytest.raises(ValueError, match="'dem' is not a lemma"):
        concordance(treebank.layer("lemma"), "dem")


def test_first_and_second_take_one_word():
    assert collocations(PROSE, first='"New"') == collocations(PROSE, first=["New", "old"])
    for node in "new york", re.compile("new york|ice"):
        with pytest.raises(ValueError, match="one word of a row"):
            collocations(PROSE, first=node)


def test_first_cannot_contradict_the_node():
    assert collocates(TEXT, "tea", first="tea") == collocates(TEXT, "tea")
    with pytest.raises(ValueError, match="second="):
        collocates(TEXT, "tea", first="green")


@given(corpora, st.integers(0, 3), st.integers(1, 3), st.sampled_from(["a", "aa", "ab"]))
def test_left_and_right_go_by_the_nearest_node(sentences, left, right, node):
    sentences, expected = [*sentences, list(node)], Counter()
    for sentence in sentences:
        starts = [i for i in range(len(sentence)) if "".join(sentence[i : i + len(node)]) == node]
        own = {i + k for i in starts for k in range(len(node))}
        for i in set(range(len(sentence))) - own:
            near = [(j - i, "left") for j in own if 0 < j - i <= left]
            near += [(i - j, "right") for j in own if 0 < i - j <= right]
            expected.update([(sentence[i], min(near)[1])] if near else [])
    found = collocates(sentences, " ".join(node), left, right)
    assert (
        +Counter(
            {(x.words[1], side): getattr(x, side) for x in found for side in ("left", "right")}
        )
        == expected
    )


def test_overlap_measures_use_the_two_words_frequencies():
    text = [["civil", "war", "of", "the", "a", "b"]] * 3 + [["war"], ["civil"], ["civil", "law"]]
    row = collocates(
        text,
        "war",
        measure="log_dice",
        second="civil",
        extra=["dice", "jaccard", "minimum_sensitivity"],
    )[0]
    assert row.score == pytest.approx(14 + math.log2(2 * 3 / (4 + 5)))
    assert (row.dice, row.jaccard, row.minimum_sensitivity) == pytest.approx((6 / 9, 3 / 6, 3 / 5))


def test_contrast_leaves_out_what_both_windows_hold():
    text = [["strong", "tea"]] * 3 + [["powerful", "car", "tea"], ["strong", "and", "powerful"]]
    found = {row.words[0]: row.table for row in contrast(text, "strong", "powerful")}
    assert found == {"tea": Table([[3, 0], [1, 1]]), "car": Table([[0, 3], [1, 1]])}


def test_relations():
    lemmas = read_conllu(io.StringIO(TREEBANK)).layer("lemma")
    pairs = collocations(lemmas, relation="obj")
    assert {row.words: (row.count, row.documents) for row in pairs} == {
        ("drink", "tea"): (2, 2),
        ("pour", "tea"): (1, 1),
    }
    (row,) = collocates(lemmas, "drink", relation="obj")
    assert (row.words, row.left, row.right, row.table) == (
        ("drink", "tea"),
        1,
        1,
        Table([[2, 0], [1, 0]]),
    )
    sketch = word_sketch(lemmas, "tea", top=1)
    assert {(row.relation, row.words[1], row.count) for row in sketch} == {
        ("amod", "strong", 3),
        ("obj_of", "drink", 2),
    }
    with pytest.raises(ValueError, match=r"no relation 'dobj'.*obj"):
        collocations(lemmas, relation="dobj")
    with pytest.raises(ValueError, match="parsed"):
        word_sketch(TEXT, "tea")


def test_nodes_are_found_in_every_part_of_a_long_corpus(monkeypatch):
    monkeypatch.setattr(matcher, "_TOKENS_AT_A_TIME", 3)
    assert {row.words[1] for row in collocates(TEXT, {"hot green", "strong ale"})} == {
        "tea",
        "cools",
    }
    assert {row.words[1] for row in collocates(TEXT, "*r")} == {"wine", "a"}


def test_an_empty_treebank_says_that_it_has_no_relations(tmp_path):
    (tmp_path / "empty.conllu").touch()
    with pytest.raises(ValueError, match=r"no relation 'obj'; it has none$"):
        collocations(read_conllu(tmp_path / "empty.conllu"), relation="obj")
