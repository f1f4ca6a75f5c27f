import io
import math
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactness import Table
from exactness.corpus import Corpus, collocates, collocations, contrast, read_conllu, word_sketch
from exactness.corpus.finding import nodes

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


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("tea green", "does not occur"),
        ("Green-Tea", "try 'green tea'"),
        ("st?r*", "does not"),
        ("", "does not"),
    ],
)
def test_a_node_is_never_changed(node, message):
    with pytest.raises(ValueError, match=message):
        collocates(TEXT, node)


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
    monkeypatch.setattr(nodes, "_TOKENS_AT_A_TIME", 3)
    assert {row.words[1] for row in collocates(TEXT, {"hot green", "strong ale"})} == {
        "tea",
        "cools",
    }
    assert {row.words[1] for row in collocates(TEXT, "*r")} == {"wine", "a"}


def test_an_empty_treebank_says_that_it_has_no_relations(tmp_path):
    (tmp_path / "empty.conllu").touch()
    with pytest.raises(ValueError, match=r"no relation 'obj'; it has none$"):
        collocations(read_conllu(tmp_path / "empty.conllu"), relation="obj")
