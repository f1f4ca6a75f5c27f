import io
import math
import tracemalloc
from collections import Counter
from importlib import import_module

import numpy as np
import pytest
from hypothesis import example, given, strategies as st

from exactness import Table, measures
from exactness.corpus import Corpus, collocations, phrases, read_conllu, tokenize
from exactness.corpus.counting import cuts as margins, ngrams as counting
from exactness.corpus.scoring.fragments import without_fragments

from ..support import promised
from .samples import TREEBANK, corpora, ngrams, zipf_text

repetitive = st.lists(st.text("abc", max_size=9).map(list), max_size=8)


def cuts(sentences, phrase):
    grams = ngrams(sentences, len(phrase))
    for i in range(1, len(phrase)):
        row, column = (
            sum(x[:i] == phrase[:i] for x in grams),
            sum(x[i:] == phrase[i:] for x in grams),
        )
        yield Table.from_marginals(grams.count(phrase), row, column, len(grams))


def names(ranking):
    return [row.phrase for row in ranking]


@given(repetitive, st.integers(1, 3), st.integers(2, 3), st.sampled_from(["fisher", "g2", "dice"]))
@example([["x"] * 4], 1, 2, "fisher")
def test_against_brute_force(sentences, min_count, shortest, measure):
    found = phrases(sentences, shortest, 5, min_count, fragments=True, measure=measure)
    counts = Counter(gram for n in range(shortest, 6) for gram in ngrams(sentences, n))
    assert {row.words: row.count for row in found} == {
        x: n for x, n in counts.items() if n >= min_count
    }
    score = getattr(measures, measure)
    for row in found:
        tables = list(cuts(sentences, row.words))
        assert row.table in tables and row.length == len(row.words)
        assert [row.score, score(row.table)] == pytest.approx([min(map(score, tables))] * 2)
        if measure != "dice":
            tests = [
                x.fisher_exact("greater") if measure == "fisher" else x.g_test() for x in tables
            ]
            opposed = measure == "g2" and len({np.sign(score(x)) for x in tables}) > 1
            assert row.log_pvalue == promised(0 if opposed else max(x.log_pvalue for x in tests))


def inside(short, long):
    return short in ngrams([long], len(short))


def stretches_by_brute_force(counts, longest):
    """The sets of longest n-grams that their joins chain together."""
    chains = []
    for join, n in counts.items():
        pieces = {join[:-1], join[1:]}
        if len(join) > longest and n > 1 and all(n >= 0.75 * counts[x] for x in pieces):
            touching = [chain for chain in chains if chain & pieces]
            chains = [x for x in chains if x not in touching] + [pieces.union(*touching)]
    return chains


@given(repetitive, st.integers(1, 3), st.integers(2, 5), st.sets(st.sampled_from("ab"), max_size=1))
def test_fragments_and_stop_words(sentences, copies, longest, stop_words):
    sentences = sentences + sentences[:2] * copies
    counts = Counter(gram for n in range(2, longest + 2) for gram in ngrams(sentences, n))
    options = {"max_length": longest, "stop_words": stop_words}
    passing = [row.words for row in phrases(sentences, fragments=True, **options)]
    assert set(passing) == {
        x
        for x, n in counts.items()
        if n > 1 and len(x) <= longest and not {x[0], x[-1]} & stop_words
    }

    def held(x, others):
        return any(inside(x, y) and counts[y] >= 0.75 * counts[x] for y in others)

    whole = [x for x in passing if not held(x, set(passing) - {x})]
    chains = stretches_by_brute_force(counts, longest)
    owners = {x: [i for i, chain in enumerate(chains) if held(x, chain)] for x in whole}
    shown = [row.words for row in phrases(sentences, **options)]
    if all(len(x) < 2 for x in owners.values()):
        firsts = {tuple(owners[x]): x for x in reversed(whole)}
        assert shown == [x for x in whole if not owners[x] or firsts[tuple(owners[x])] == x]

    table = [x for x, n in counts.items() if n > 1]
    ids = np.array([[*map(ord, x), *[-1] * 6][:6] for x in table]).reshape(-1, 6).T
    ranked = np.array([table.index(x) for x in passing], int)
    kept = without_fragments(ids, np.array([counts[x] for x in table]), ranked, longest)
    assert [table[i] for i in kept] == shown


@pytest.mark.parametrize("stop_words", [(), "en"])
def test_one_piece_of_a_long_stretch_is_shown(stop_words):
    notice = tokenize("All rights of the author under the law of this land are kept in full")[0]
    text = zipf_text(2000, words=2000) + [notice] * 9 + [["crude", "oil"]] * 5
    every = phrases(text, min_count=5, stop_words=stop_words, fragments=True)
    pieces = [row.phrase for row in phrases(text, min_count=5, stop_words=stop_words)]
    assert "crude oil" in pieces and sum(x in " ".join(notice) for x in pieces) == 1

    # The same follows from the counts alone, with no n-gram of six words to show the joins.
    table = phrases(text, min_count=5, fragments=True)
    ranked = np.array([names(table).index(x) for x in names(every)])
    kept = without_fragments(table.words.ids, table.columns()["count"], ranked, 5)
    assert [names(table)[i] for i in kept] == pieces


def test_phrases_that_only_share_some_words_are_both_shown():
    text = [list("abc")] * 9 + [list("bcd")] * 9
    assert sorted(names(phrases(text, min_length=3, max_length=3))) == ["a b c", "b c d"]
    ids, counts = np.array([[1, 2, 3], [2, 3, 4], [2, 3, -1]]).T, np.array([9, 9, 18])
    assert without_fragments(ids, counts, np.arange(2), 3).tolist() == [0, 1]


def test_the_rate_is_per_million_words():
    (row,) = phrases([list("abc"), list("abc"), list("de"), list("fg")], extra=["per_million"])
    assert row.per_million == 200_000


@pytest.mark.large
def test_long_phrases_of_duplicated_text_take_little_memory(request):
    if request.config.getoption("--tiny-blocks"):
        pytest.skip("it measures the real block sizes")
    corpus = Corpus([np.random.default_rng(0).integers(5000, size=10_000)] * 2)
    tracemalloc.start()
    found = phrases(corpus, max_length=20, top=10, measure="dice")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found[0].count == 2 and peak < 1500 * corpus.size


@given(corpora)
def test_two_words_score_as_pairs_do(sentences):
    pairs = collocations(sentences, correction="holm")
    found = phrases(sentences, max_length=2, min_count=1, fragments=True, correction="holm")
    assert [(x.words, x.score, x.adjusted_pvalue) for x in found] == [
        (x.words, x.score, x.adjusted_pvalue) for x in pairs
    ]


def test_in_many_parts_and_with_documents(monkeypatch):
    texts = [zipf_text(3000, seed=i, words=20) for i in range(3)]
    whole = phrases(corpus := Corpus.from_documents(texts), fragments=True, extra=["dp"])
    monkeypatch.setattr(counting, "_PLACES_AT_A_TIME", 64)
    monkeypatch.setattr(margins, "_WORDS_OF_FLAGS_AT_A_TIME", 1)
    assert phrases(corpus, fragments=True, extra=["dp"]) == whole
    assert phrases(corpus, fragments=True, extra=["dp"], top=3) == whole[:3]
    for row in whole[::40]:
        counts = [ngrams(text, row.length).count(row.words) for text in texts]
        assert row.documents == sum(map(bool, counts))
        assert row.dp == pytest.approx(sum(abs(n / row.count - 1 / 3) for n in counts) / 2)


def test_phrases_stop_at_punctuation_but_not_at_hyphens():
    assert names(phrases(Corpus.from_texts(["Tea, oil-rich land (here)"] * 2))) == ["oil rich land"]
    assert names(phrases([["tea", ",", "old", "ale", "."]] * 2)) == ["old ale"]


def test_a_piece_of_a_hyphenated_word_is_a_fragment():
    corpus = Corpus.from_texts([f"{x}-based policy" for x in ("fact", "rule", "need")])
    assert names(phrases(corpus)) == [] and names(phrases(corpus, fragments=True)) == [
        "based policy"
    ]


def test_a_longer_phrase_that_is_not_significant_hides_nothing():
    text = zipf_text(4000, words=300) + [["crude", "oil", "w0"]] * 4
    assert "crude oil" not in names(phrases(text))
    assert names(phrases(text, alpha=1e-9)) == ["crude oil"]


def test_the_error_rate_holds_on_shuffled_text():
    tokens, random = np.array(zipf_text(3000, words=200)).ravel(), np.random.default_rng(1)
    false_alarms = Counter()
    for _ in range(40):
        corpus = Corpus(random.permutation(tokens).reshape(-1, 20))
        for correction in None, "bh", "holm":
            false_alarms[correction] += bool(phrases(corpus, correction=correction, alpha=0.05))
    assert false_alarms.pop(None) == 40 and max(false_alarms.values()) <= 2


def test_the_family_covers_every_cut():
    text = [list("abcd")] * 30 + [list("efgh")] * 30
    row = phrases(text, max_length=3, correction="bonferroni", fragments=True)[0]
    # Pairs: 6 first words by 6 second words. Triples: 4 outer words by 8**2 pairs, at each cut.
    assert math.exp(row.log_adjusted_pvalue - row.log_pvalue) == pytest.approx(36 + 2 * 4 * 64)


def test_patterns_choose_rows_and_alter_nothing():
    lemmas = read_conllu(io.StringIO(TREEBANK)).layer("lemma")
    (row,) = phrases(lemmas, min_count=1, pattern="(ADJ|NOUN|NUM)+ NOUN")
    assert row.words == ("strong", "tea") and row in phrases(lemmas, min_count=1, fragments=True)
    assert sorted(names(phrases(lemmas, min_count=1, pattern="VERB . NOUN"))) == [
        "drink strong tea",
        "pour strong tea",
    ]
    tagged = [[("old", "A"), ("ale", "N"), ("sells", "V")]] * 2
    assert phrases(tagged, pattern="A N")[0].words == (("old", "A"), ("ale", "N"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 21}, "from 2 to 20"),
        ({"min_length": 6}, "from 2 to 5"),
        ({"pattern": "ADJ NUON"}, "no tag 'NUON'"),
        ({"pattern": "(ADJ"}, "malformed"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(ValueError, match=message):
        phrases(read_conllu(io.StringIO(TREEBANK)), **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"stop_words": ["w0", "w1"], "extra": ["dp"]}, {"alpha": 1e-9}, {"min_documents": 2}],
)
def test_the_top_is_the_same_when_only_the_commonest_are_ranked(monkeypatch, options):
    monkeypatch.setattr(import_module(phrases.__module__), "_ROWS_TRIED_FOR_EACH", 1)
    planted = [[f"{i}{x}" for x in "abcdefg"[: 2 + i % 6]] for i in range(12) for _ in range(5 * i)]
    # The pair is commoner than any other, and is hidden by a phrase that is less common.
    planted += [["x", "y"]] * 25 + [["x", "y", "z"]] * 75 + [["y", "q"], ["q", "z"]] * 400
    corpus = Corpus.from_documents([zipf_text(3000, seed=i, words=50) + planted for i in range(2)])
    whole = phrases(corpus, **options)
    for top in 1, 3, 4, 10, 40:
        assert phrases(corpus, top=top, **options) == whole[:top]
