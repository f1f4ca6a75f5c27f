import math
from collections import Counter
from functools import partial
from itertools import chain

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

from exactness import Table, measures
from exactness.arrays import adjust_log_pvalues
from exactness.corpus import Corpus, collocates, collocations, count_pairs, keywords, read_texts
from exactness.corpus.counting import tally
from exactness.corpus.scoring import pipeline
from exactness.corpus.store import contents

from .. import oracle
from ..support import promised
from .samples import corpora, documents, plain_pairs, plain_table, zipf_text

TEXT = zipf_text(8000) + [["crude", "oil"]] * 40 + [["w0", "oil"], ["oil", "w1"]] * 9
PAIRS = len({x for s in TEXT for x in s[:-1]}) * len({x for s in TEXT for x in s[1:]})
RANKINGS = [
    partial(collocations, TEXT),
    partial(collocations, TEXT, window=3),
    partial(collocates, TEXT, "w1"),
    partial(keywords, TEXT, zipf_text(6000, seed=1), unit="tokens"),
]


def words(ranking):
    return [row.words for row in ranking]


@given(corpora, st.integers(1, 3))
def test_collocations(sentences, window):
    pairs, ranking = plain_pairs(sentences, window), collocations(sentences, window=window)
    assert {row.words: row.count for row in ranking} == pairs
    for row in ranking:
        assert row.table.counts == plain_table(pairs, *row.words)
        assert row.expected == row.table.expected[0][0]
        assert row.log_pvalue == promised(oracle.log(oracle.pvalue(row.table.counts, "greater")))
        assert row.score == pytest.approx(-math.log10(row.pvalue))
        assert row.pmi == pytest.approx(math.log2(row.count / row.expected))
    assert list(ranking) == sorted(ranking, key=lambda row: (-row.score, -row.count, row.words))


@pytest.mark.parametrize("name", measures.NAMES)
def test_every_measure(name):
    for row in collocations(TEXT, name, 2)[::15]:
        options = {"tests": PAIRS} if name == "conservative_log_ratio" else {}
        assert row.score == pytest.approx(getattr(measures, name)(row.table, **options), rel=1e-12)
        assert hasattr(row, "pvalue") == (name in ("fisher", "g2", "x2", "t"))


@pytest.mark.parametrize(("name", "test"), [("g2", "g_test"), ("x2", "chi2_test"), ("t", "t_test")])
def test_pairs_that_repel_rank_last(name, test):
    last = collocations([["the", "cat"], ["saw", "the"]] * 50 + [["the", "the"]], name)[-1]
    assert last.words == ("the", "the") and last.score < 0
    assert last.log_pvalue == promised(getattr(last.table, test)().log_pvalue)


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize("measure", ["fisher", "log_ratio", "frequency"])
def test_top_is_the_head_of_the_whole(ranking, measure, monkeypatch):
    monkeypatch.setattr(pipeline, "BLOCK", 500)
    monkeypatch.setattr(pipeline, "_FEWEST_TO_SAMPLE", pipeline._SAMPLE_PER_ROW)
    whole = ranking(measure=measure)
    assert len(whole) > 100 * pipeline._FEWEST_TO_SAMPLE > 500
    for top in 0, 1, 7, 100, 10**9:
        assert ranking(measure=measure, top=top) == whole[:top]


def test_top_with_alpha_reaches_the_underused_words():
    filler = dict.fromkeys(range(200), 20)
    target, reference = filler | {"more": 120}, filler | {"more": 60, "absent": 90}
    assert words(keywords(target, reference, top=1, alpha=1e-9)) == [("absent",)]


def test_a_rare_perfect_pair_beats_common_chance_ones():
    assert collocations([*zipf_text(40_000), *[["x", "y"]] * 2], top=1)[0].words == ("x", "y")


def test_nan_scores_rank_last():
    def odd_only(table):
        return table.counts[0][0] if table.counts[0][0] % 2 else math.nan

    counts = {("a", "b"): 4, ("a", "c"): 1, ("b", "c"): 3, ("c", "c"): 2}
    for top in 1, 3, None:
        assert [row.count for row in collocations(counts, odd_only, top=top)] == [3, 1, 4, 2][:top]


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"min_count": 3}, lambda row: row.count >= 3),
        ({"stop_words": iter(["w0", "w2"])}, lambda row: not {"w0", "w2"} & set(row.words)),
        ({"predicate": lambda x, y: x < y}, lambda row: row.words[0] < row.words[1]),
        ({"second": "oil"}, lambda row: row.words[1] == "oil"),
        ({"first": "oil", "stop_words": ["oil"]}, lambda row: row.words[0] == "oil"),
        ({"alpha": 0.01}, lambda row: row.pvalue <= 0.01),
    ],
)
def test_filters_choose_rows_and_alter_nothing(options, wanted):
    expected = list(filter(wanted, collocations(TEXT)))
    assert expected and list(collocations(TEXT, **options)) == expected


@given(corpora, st.integers(0, 3), st.integers(1, 3) | st.just(10**30))
def test_collocates(sentences, left, right):
    assume("a" in chain(*sentences))
    inside, outside = Counter(), Counter()
    for sentence in sentences:
        for i, word in enumerate(sentence):
            if word != "a":
                near = "a" in sentence[max(i - right, 0) : i + left + 1]
                (inside if near else outside)[word] += 1
    assert {row.words: row.table for row in collocates(iter(sentences), "a", left, right)} == {
        ("a", word): Table.from_corpora(n, inside.total(), outside[word], outside.total())
        for word, n in inside.items()
    }


def test_a_node_may_be_a_stop_word_but_not_absent():
    assert words(collocates(TEXT, "oil", stop_words=["oil", "w0", "w1"])) == [("oil", "crude")]
    with pytest.raises(ValueError, match="'coal' does not occur"):
        collocates(TEXT, "coal")


@given(corpora, corpora)
def test_keywords(target, reference):
    here, there = Counter(chain(*target)), Counter(chain(*reference))
    assume(here and there)
    ranking = keywords(iter(target), iter(reference), unit="tokens")
    assert ranking == keywords(here, dict(there, unseen=0))
    assert sorted(words(ranking)) == [(word,) for word in sorted(here + there)]
    for row in ranking:
        (word,) = row.words
        assert row.table == Table.from_corpora(here[word], here.total(), there[word], there.total())
        p = oracle.pvalue(row.table.counts)
        assert row.log_pvalue == promised(oracle.log(p))
        assert row.score == pytest.approx(math.copysign(math.log10(p), row.count - row.expected))
        assert row.log_ratio == pytest.approx(measures.log_ratio(row.table))


def test_keywords_minimum_count_keeps_underused_words():
    assert words(keywords({"a": 9, "b": 1}, {"a": 9, "c": 9}, min_count=5)) == [("a",), ("c",)]


def test_keywords_of_the_largest_corpora():
    row = keywords({"a": 10**8 + 40_000, "b": 9 * 10**14}, {"a": 10**8, "b": 9 * 10**14})[0]
    assert row.log_pvalue == promised(row.table.fisher_exact().log_pvalue)


def test_further_measures():
    def total(table):
        return table.total

    row = collocations(TEXT, top=1, extra=["dice", total])[0]
    assert (row.dice, row.total) == (measures.dice(row.table), row.table.total)
    strict = partial(measures.conservative_log_ratio, tests=100)
    row = collocations(TEXT, top=1, extra={"lrc": strict, "log_lrc": total})[0]
    assert row.lrc == pytest.approx(strict(row.table)) and row.log_lrc == row.table.total
    with pytest.raises(ValueError, match="already a column 'score'"):
        collocations(TEXT, extra={"score": total})


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize("correction", ["bh", "by", "holm", "bonferroni"])
def test_a_filter_never_makes_a_row_more_significant(ranking, correction):
    whole = ranking(correction=correction)
    assert ranking(correction=correction, top=5) == whole[:5]
    adjusted = {row.words: row.log_adjusted_pvalue for row in whole}
    for row in ranking(correction=correction, min_count=3, stop_words=["crude"]):
        assert row.log_adjusted_pvalue >= adjusted[row.words] - 1e-12


def test_the_family_is_every_possible_hypothesis():
    def family(ranking, **options):
        row = ranking(correction="bonferroni", **options)[0]
        return round(math.exp(row.log_adjusted_pvalue - row.log_pvalue))

    firsts, seconds = map(set, zip(*plain_pairs(TEXT)))
    assert family(RANKINGS[0], min_count=9) == len(firsts) * len(seconds)
    assert family(RANKINGS[0], family=10**6) == 10**6
    assert family(partial(collocates, TEXT, "oil")) == len(set(chain(*TEXT))) - 1
    assert family(partial(keywords, {"a": 90, "b": 1}, {"c": 90}), min_count=2) == 3
    columns = collocations(TEXT, correction="by", family=10**6).columns()
    expected = adjust_log_pvalues(columns["log_pvalue"], "by", 10**6)
    assert columns["log_adjusted_pvalue"] == pytest.approx(expected)


@pytest.mark.parametrize("window", [1, 3])
def test_the_error_rate_holds_on_shuffled_text(window):
    tokens, random = np.array(zipf_text(4000, words=500)).ravel(), np.random.default_rng(1)
    false_alarms = Counter()
    for _ in range(40):
        counts = count_pairs(random.permutation(tokens).reshape(-1, 20).tolist(), window)
        for correction in "bh", "by", "holm", "bonferroni":
            found = collocations(counts, correction=correction, alpha=0.05)
            false_alarms[correction] += bool(found)
    assert collocations(counts, alpha=0.05)
    assert max(false_alarms.values()) <= 2


def unread():
    raise AssertionError("options are checked before the corpus is read")
    yield


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"measure": "mi"}, ValueError, "'pmi'"),
        ({"measure": None}, ValueError, "'pmi'"),
        ({"extra": ["mi"]}, ValueError, "'pmi'"),
        ({"stopwords": []}, ValueError, "'stop_words'"),
        ({"stop_words": "the"}, TypeError, r"\['the'\]"),
        ({"predicate": "x"}, TypeError, "predicate"),
        ({"top": -1}, ValueError, "top"),
        ({"min_count": 1.5}, TypeError, "min_count"),
        ({"window": 0}, ValueError, "window"),
        ({"correction": "fdr"}, ValueError, "'bh'"),
        ({"alternative": "right"}, ValueError, "'observed'"),
        ({"correction": "bh", "family": 10**400}, ValueError, r"10\*\*100"),
        ({"family": 10}, ValueError, "needs a correction"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        collocations(unread(), **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: collocations(count_pairs(TEXT), window=2), "have window 1"),
        (lambda: collocates(TEXT, "oil", 0, 0), "empty"),
        (lambda: keywords(TEXT, []), "reference corpus has no words"),
        (lambda: keywords(TEXT, TEXT, first="oil"), "single words"),
        (lambda: keywords({"a": 0.5}, TEXT), "'a' is 0.5"),
    ],
)
def test_requests_that_make_no_sense(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_state_of_the_union(shared):
    best = collocations(read_texts(shared / "corpora/state-of-the-union"), top=1)[0]
    assert best.words == ("united", "states")
    assert best.log_pvalue == promised(oracle.summed_log_pvalues(best.table.counts)["greater"])
    assert 11_000 < best.score < 12_000


def test_true_ties_go_by_count():
    assert words(collocations({("a", "b"): 2, ("c", "d"): 1})) == [("a", "b"), ("c", "d")]


def test_a_measure_with_bound_options_is_still_itself():
    assert RANKINGS[3](measure=partial(measures.fisher)) == RANKINGS[3]()


REPELLING = [["the", "cat"], ["saw", "the"]] * 50 + [["the", "the"]]


@pytest.mark.parametrize("measure", ["fisher", "g2", "x2", "pmi"])
def test_alpha_keeps_attraction_unless_a_tail_is_given(measure):
    found = partial(collocations, REPELLING, measure, correction="holm", alpha=0.05)
    assert sorted(words(found())) == [("saw", "the"), ("the", "cat")]
    assert words(found(alternative="less")) == [("the", "the")]
    assert words(found(alternative="two-sided"))[2:] == [("the", "the")]


@pytest.mark.parametrize("tail", ["greater", "less", "two-sided", "observed"])
@pytest.mark.parametrize("ranking", RANKINGS)
def test_each_tail(ranking, tail):
    found = ranking(alternative=tail, min_count=8)
    for row in found[::3]:
        side = {"observed": "greater" if row.count >= row.expected else "less"}.get(tail, tail)
        assert row.log_pvalue == promised(row.table.fisher_exact(side).log_pvalue)
    assert ranking(alternative=tail, min_count=8, top=3) == found[:3]
    assert tail != "less" or found[0].log_pvalue == min(found.columns()["log_pvalue"])


def test_one_tail_of_g2_is_half_of_two():
    attracted, _, repelled = collocations(REPELLING, "g2", alternative="greater")
    assert attracted.pvalue == pytest.approx(attracted.table.g_test().pvalue / 2, rel=1e-12, abs=0)
    assert repelled.pvalue == pytest.approx(1 - repelled.table.g_test().pvalue / 2)


@given(documents, st.integers(1, 3))
def test_documents_dispersion_and_rates_of_pairs(texts, window):
    each = [plain_pairs(text, window) for text in texts]
    sizes = [sum(map(len, text)) for text in texts]
    rank = partial(collocations, Corpus.from_documents(texts), window=window)
    for row in rank(extra=["dp", "per_million"]):
        counts = [pairs[row.words] for pairs in each]
        assert row.documents == sum(map(bool, counts))
        gaps = [abs(n / row.count - size / sum(sizes)) for n, size in zip(counts, sizes)]
        assert row.dp == pytest.approx(sum(gaps) / 2)
        assert row.per_million == pytest.approx(
            1e6 * row.count / sum(len(x) for text in texts for x in text)
        )
    assert words(rank(min_documents=2)) == [row.words for row in rank() if row.documents >= 2]


def test_documents_are_counted_across_batches_and_merges(monkeypatch):
    monkeypatch.setattr(tally, "_PENDING_AT_A_TIME", 500)
    monkeypatch.setattr(tally, "_FEWEST_BITS", 30)  # leaves room for only 8 documents in a key
    monkeypatch.setattr(contents, "_TOKENS_AT_A_TIME", 3000)
    texts = [
        zipf_text(size, seed=i, words=40) for i, size in enumerate([9000, 0, 20] * 3 + [40] * 30)
    ]
    corpus = Corpus.from_documents(texts)
    expected = Counter(pair for text in texts for pair in plain_pairs(text))
    assert {row.words: row.documents for row in collocations(corpus)} == expected
    expected = Counter((word,) for text in texts for word in set(chain(*text)))
    assert {row.words: row.documents for row in keywords(corpus, corpus)} == expected


@pytest.mark.parametrize("options", [{"min_documents": 2}, {"extra": ["dp"]}])
def test_what_needs_documents_says_so(options):
    with pytest.raises(ValueError, match="two documents"):
        collocations(TEXT, **options)
