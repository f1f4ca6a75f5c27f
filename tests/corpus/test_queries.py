import io
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st

from exactness.corpus import Corpus, collocates, concordance, read_conllu
from exactness.corpus.finding import matcher

from .samples import TREEBANK

BANK = read_conllu(io.StringIO(TREEBANK))
# Each pattern is a query and the same as a regular expression over letters.
TOKENS = {
    '"a"': "a",
    '[word="b"]': "b",
    '[word="a|c"]': "[ac]",
    '[word!="a"]': "[^a]",
    '[word="b" | (word!="b" & word!="c")]': "[^c]",
    "[]": ".",
}
REPEATS = ["?", "*", "+", "{2}", "{0,2}", "{2,3}", "{2,}", "{,3}", "{0}"]


def combined(patterns):
    several = st.lists(patterns, min_size=2, max_size=3)
    return st.one_of(
        several.map(lambda x: tuple(map("".join, zip(*x)))),
        several.map(lambda x: tuple(f"({'|'.join(y)})" for y in zip(*x))),
        st.builds(lambda x, n: tuple(f"({y}){n}" for y in x), patterns, st.sampled_from(REPEATS)),
    )


@given(
    st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=6),
    st.recursive(st.sampled_from(list(TOKENS.items())), combined, max_leaves=6),
    st.sampled_from([1, 5, 1000]),
)
def test_against_trying_every_stretch(sentences, pattern, block):
    (query, expression), every, before = pattern, [], 0
    for text in sentences:
        stretches = [(i, j) for j in range(len(text) + 1) for i in range(j)]
        every += [
            (before + i, before + j) for i, j in stretches if re.fullmatch(expression, text[i:j])
        ]
        before += len(text)
    expected = [x for x in every if not any(y != x and y[0] <= x[0] < x[1] <= y[1] for y in every)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matcher, "_TOKENS_AT_A_TIME", block)
        try:
            lines = concordance(list(map(list, sentences)), query)
        except ValueError as error:
            assert "has no match" in str(error)
            lines = []
    assert [(x.position, x.position + len(x.node.split())) for x in lines] == sorted(expected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('[lemma="drink" & tag="VERB"] []{0,2} [tag="NOUN"]', ["drink strong tea"]),
        ('[tag="ADJ"] [lemma="tea"]', ["strong tea", "Strong teas", "strong tea"]),
        ("[ xpos = 'VB.' ] ;", ["do", "drank"]),
        ('[word="Pour"] [tag!="NOUN"]* [relation="obj"]', ["Pour strong tea"]),
        ('"tea" "\\." | "she"', ["tea.", "she"]),
        ('[tag="NOUN"] []+', ["tea.", "teas she drank"]),
    ],
)
def test_layers(query, expected):
    assert [line.node for line in concordance(BANK, query)] == expected


def test_a_bare_value_is_from_the_layer_that_is_counted():
    assert [x.node for x in concordance(BANK.layer("lemma"), '"drink"')] == ["drink", "drank"]
    tagged = [[("old", "A"), ("ale", "N"), ("sells", "V")]]
    assert [x.node for x in concordance(tagged, '[tag="A"] "a.*"')] == ["old ale"]


def test_a_query_passes_over_punctuation_that_is_no_token():
    assert len(concordance(Corpus.from_texts(["Yes, sir. Yes. Sir."]), '"yes" "sir"')) == 1


def test_a_query_may_choose_the_collocates():
    ranking = collocates(BANK, '[lemma="tea"]', second='[tag="VERB"]')
    assert {row.words[1] for row in ranking} == {"drink", "drank", "pour"}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('[word="a"] within <s/>', "not supported: 'within'"),
        ('[]+ containing "a"', "not supported: 'containing'"),
        ('(meet [word="a"] [word="b"] -1 1)', "not supported: 'meet'"),
        ('(union "a" "b")', "not supported: 'union'"),
        ('<s> [word="a"]', "not supported: structures"),
        ('[word="a"] </s>', "not supported: structures"),
        ('[word="a"%c]', "not supported: flags"),
        ('"a" %cd', "not supported: flags"),
        ("1:[] 2:[] & 1.tag = 2.tag", "not supported: labels"),
        ('[] [] :: match.word = "a"', "not supported: global"),
        ('"a" @[]', "not supported: the target"),
        ('[word=="a"]', "not supported: the operators =="),
        ('[word>="a"]', "not supported: the comparisons"),
        ('[!word="a"]', "not supported: negation"),
        ('[ws("a", "b", "c")]', "not supported: functions"),
        ('[word="a"', "']', '&' or '|' should come at its end"),
        ("[word=a]", "a value in quotation marks"),
        ("[word=\u201ca\u201d]", "straight quotation mark"),
        ('drink [tag="NOUN"]', r'a token such as \[word="tea"\]'),
        ("[]{3,1}", "smaller number"),
        ("[]{1 2}", "malformed"),
        ("[]**", "malformed"),
        ("(" * 500 + "[]" + ")" * 500, "nested beyond the limit"),
        ('[word="(a"]', "not a regular expression"),
        ('[word="strong tea|ale"]', "a space stands between"),
        ('[pos="NOUN"]', "no layer 'pos'; it has word, lemma, tag"),
        ('[tag="NN"]', "no tag matches 'NN'; the corpus has ADJ, AUX"),
    ],
)
def test_what_is_refused(query, message):
    with pytest.raises(ValueError, match=message):
        concordance(BANK, query)


@pytest.mark.parametrize("query", ["[]* []*", "(([]*)+)* []", '([]{0,999999} | "a")+ "a"?'])
def test_nothing_blows_up_on_a_long_sentence(query):
    (line,) = concordance([["a"] * 50_000], query)
    assert len(line.node) == 99_999


def test_groups_that_repeat_beyond_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(matcher, "MOST_REPEATS", 10)
    assert len(concordance([["a"] * 12], "([] [])+")) == 1
    with pytest.raises(ValueError, match="limit"):
        concordance([["a"] * 50], "([] [])+")


def test_a_rare_phrase_takes_less_than_a_byte_a_token(monkeypatch):
    monkeypatch.setattr(matcher, "_TOKENS_AT_A_TIME", 1 << 14)
    ids = np.random.default_rng(0).integers(3, size=(50_000, 20))
    ids[777, 3:6] = 0, 9, 1
    corpus = Corpus(ids)
    concordance([[0, 9, 1]], (0, 9, 1))
    tracemalloc.start()
    lines = concordance(corpus, (0, 9, 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [line.position for line in lines] == [777 * 20 + 3] and peak < corpus.size / 2
