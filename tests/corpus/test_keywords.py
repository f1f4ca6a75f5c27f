import csv
import io
from itertools import chain
from math import comb, log

import numpy as np
import pytest
from scipy.stats import binom

from exactness import Table, measures
from exactness.arrays import rank_test
from exactness.corpus import (
    Corpus,
    DocumentCounts,
    concordance,
    contrast,
    count_words,
    keywords,
    merge_phrases,
    read_conllu,
    read_frequencies,
    read_table,
    read_texts,
)

from ..support import promised
from .samples import TREEBANK, bursty_documents

STRICT, BY_RATE = {"correction": "holm", "alpha": 0.05}, {"correction": "bh", "alpha": 0.05}
TEXTS = bursty_documents(120, 500, words=500)
MARKED = [text + ["real"] * 3 for text in TEXTS[:60]]


def corpus(texts, **metadata):
    return Corpus.from_documents(([text] for text in texts), metadata)


def words(ranking):
    return [" ".join(map(str, row.words)) for row in ranking]


@pytest.mark.parametrize(("size", "length"), [(60, 500), (10, 500), (60, 100), (96, 25)])
def test_documents_from_one_source_have_no_keywords(size, length):
    random, splits, with_any = np.random.default_rng(0), 30, 0
    short, whole = (DocumentCounts([x[:n] for x in TEXTS]).to_matrix() for n in (length, None))
    for _ in range(splits):
        dealt = zip((short, whole), np.split(random.permutation(len(TEXTS)), [size]))
        sides = [DocumentCounts.from_matrix(counts[rows], own) for (counts, own), rows in dealt]
        with_any += bool(keywords(*sides, **BY_RATE))
    assert with_any <= binom.ppf(0.99, splits, 0.05)
    assert keywords(*sides, unit="tokens", **BY_RATE)


@pytest.mark.parametrize(
    "route",
    [
        corpus,
        iter,
        Corpus,
        DocumentCounts,
        lambda x: sum(DocumentCounts([text]) for text in x),
        lambda x: DocumentCounts.from_matrix(*DocumentCounts(x).to_matrix()),
        lambda x: merge_phrases(corpus(x), [("no", "such")]),
    ],
)
def test_a_real_keyword_is_found_and_a_burst_is_not_by_any_route(route):
    target = [MARKED[0] + ["burst"] * 500, *MARKED[1:]]
    found = keywords(route(target), route(TEXTS[60:]), **STRICT)
    assert found.unit == "documents" and "60 against 60 documents" in str(found)
    assert [(x.words, x.documents, x.reference_documents) for x in found] == [(("real",), 60, 0)]


def test_the_p_value_is_the_larger_of_the_two_tests():
    texts = [text[: 500 - i] for i, text in enumerate(TEXTS[:30])]
    matrix, features = DocumentCounts(texts).to_matrix()
    by_ranks = {side: rank_test(matrix, np.arange(30) < 9, side) for side in ("less", "greater")}
    found = keywords(texts[:9], texts[9:], min_count=40, equal_lengths=False)
    assert len(found) > 30
    for row in found:
        side = "greater" if row.count > row.expected else "less"
        by_documents = min(by_ranks[side].log_pvalue[features.index(*row.words)] + log(2), 0)
        assert row.log_document_pvalue == pytest.approx(by_documents)
        assert row.log_token_pvalue == promised(row.table.fisher_exact().log_pvalue)
        assert row.log_pvalue == max(row.log_token_pvalue, row.log_document_pvalue)
    assert keywords(texts[:9], texts[9:], top=5) == keywords(texts[:9], texts[9:])[:5]


def test_a_perfect_split_has_the_chance_of_one_deal():
    (row,) = keywords(
        [x + ["real"] * 30 for x in TEXTS[:6]], TEXTS[6:21], predicate=lambda x: x == "real"
    )
    assert row.pvalue == pytest.approx(2 / comb(21, 6))


@pytest.mark.parametrize("options", [{}, {"max_length": 2}])
def test_the_order_of_the_documents_makes_no_difference(options):
    short, long = [x[:100] for x in MARKED], TEXTS[60:]
    found = keywords(short, long, correction="bh", **options)
    assert "evened" in found.notes[0]
    assert found == keywords(short[::-1], long[::-1], correction="bh", **options)


def test_rows_that_pass_are_the_same_with_and_without_alpha():
    target = [
        x + [f"w{j}" for j in range(12) if i % (j + 2) == 0] * 3 for i, x in enumerate(MARKED)
    ]
    for correction in "holm", "bh":
        everything = keywords(target, TEXTS[60:], correction=correction)
        passing = keywords(target, TEXTS[60:], correction=correction, alpha=0.05)
        assert 3 < len(passing) < 13
        assert words(passing) == words(x for x in everything if x.adjusted_pvalue <= 0.05)


def test_too_few_documents_say_so_and_the_order_is_still_useful():
    target = Corpus.from_texts(["oil " * 30 + "gas " * 9 + "the " * n for n in (50, 51)])
    reference = Corpus.from_texts(["ale " * 9 + "tea " * 30 + "the " * n for n in (50, 51)])
    found = keywords(target, reference)
    assert words(found) == ["oil", "gas", "the", "ale", "tea"]
    assert "too few" in str(found) and "too few" in str(keywords(target, reference, **STRICT))
    assert len(keywords(target, reference, unit="tokens", **STRICT)) == 4
    sides = TEXTS[:5], TEXTS[5:10]  # the smallest p is 2 / 252
    assert "too few" not in str(keywords(*sides, alpha=0.05))
    assert "too few" in str(keywords(*sides, **STRICT))


def test_one_document_has_only_tokens_against_one_or_against_counts():
    for other in TEXTS[1:2], {1: 5}:
        found = keywords(TEXTS[:1], other)
        assert found.unit == "tokens" and "these texts alone" in found.to_html()
        with pytest.raises(ValueError, match="two documents"):
            keywords(TEXTS[:1], other, unit="documents")
    found = keywords([TEXTS[0] + ["burst"] * 500], TEXTS[1:], predicate=lambda x: x == "burst")
    assert found.unit == "documents" and found[0].pvalue == pytest.approx(2 / 120)


def test_against_counts_a_word_must_recur():
    target, counts = (
        [MARKED[0] + ["burst"] * 500, *MARKED[1:]],
        count_words([*TEXTS[60:], ["own"] * 300]),
    )
    found = keywords(target, counts, **BY_RATE)
    assert words(found) == ["real"] and "approximation" in found.notes[0]
    (row,) = keywords(counts, target, **BY_RATE)
    assert row.score == pytest.approx(-found[0].score)


def test_copies_are_one_unit():
    found = keywords(TEXTS[:40] + [TEXTS[40]] * 20, TEXTS[60:], **BY_RATE)
    assert not found and "41 against 60" in found.notes[0] and "19 copies" in found.notes[0]


def test_a_document_in_both_corpora_counts_once():
    whole, numbers = corpus(TEXTS[:20], n=range(20)), np.arange(20)
    part, rest = whole.select(numbers < 5), whole.select(numbers >= 5)
    for unit in None, "tokens":
        assert keywords(part, whole, unit=unit) == keywords(part, rest, unit=unit)
    assert keywords(whole, part) == keywords(rest, part)
    assert keywords(part, whole.select(numbers >= 3)) == keywords(part, rest)
    assert keywords(TEXTS[:5], TEXTS[:20]) == keywords(part, rest)
    assert "left out 5 documents of the reference" in keywords(part, whole).notes[0]
    assert not keywords(whole, whole, alpha=0.5)


def test_a_unit_pools_the_documents_of_a_speaker():
    speeches = [
        text[i::6] + [f"habit {n}"] * 4 for n, text in enumerate(TEXTS[:10]) for i in range(6)
    ]
    speakers = [f" Speaker {i // 6}" if i % 2 else f"speaker {i // 6}" for i in range(60)]
    whole, first = corpus([*speeches, ["stray"]], speaker=[*speakers, None]), np.arange(61) < 30
    sides = whole.select(first), whole.select(~first)
    found = keywords(*sides, unit="speaker")
    assert found.unit == "speaker" and "1 document with no speaker" in found.notes[0]
    pooled = [list(chain(*speeches[i : i + 6])) for i in range(0, 60, 6)]
    expected = keywords(pooled[:5], pooled[5:])
    assert [(x.words, x.pvalue) for x in found] == [(x.words, x.pvalue) for x in expected]
    assert (
        min(x.pvalue for x in keywords(*sides)) < 1e-3
        and found[0].pvalue >= 2 / comb(10, 5) - 1e-12
    )


def test_strata_remove_what_belongs_to_the_period_and_keep_the_rest():
    period, is_target = np.arange(120) // 60, np.isin(np.arange(120), [*range(48), *range(60, 72)])
    texts = [
        text + ["early"] * 20 * (1 - p) + ["mixed"] * (3 + 30 * p + 5 * own)
        for text, p, own in zip(TEXTS, period.tolist(), is_target.tolist())
    ]
    whole = corpus(texts, period=period)
    sides = whole.select(is_target), whole.select(~is_target)
    assert "early" in words(keywords(*sides, **STRICT))
    assert (
        keywords(*sides, predicate=lambda x: x == "mixed")[0].count
        < keywords(*sides, predicate=lambda x: x == "mixed")[0].expected
    )
    (row,) = found = keywords(*sides, within="period", **STRICT)
    assert row.words == ("mixed",) and row.score > 0 and row.log_ratio > 0
    assert "within 2 values of period" in found.notes[0]
    apart = keywords(whole.select(period=0), whole.select(period=1), within="period")
    assert not apart and "Could not compare" in str(apart)


def test_pairs_have_the_sign_test():
    answers = [text + ["sure"] * (i % 7) for i, text in enumerate(TEXTS[:30])]
    longer = [
        text[:-9] + ["sure"] * (i % 7 + 9 * (i > 2)) + [0] * 9 * (i <= 2)
        for i, text in enumerate(TEXTS[:30])
    ]
    sides = corpus(longer, prompt=range(30)), corpus(answers[::-1], prompt=range(30)[::-1])
    (row,) = keywords(*sides, within="prompt", predicate=lambda x: x == "sure")
    assert row.document_pvalue == pytest.approx(2 * 0.5**27)


def test_length_counts_as_a_difference_only_when_asked():
    sides = TEXTS[:60], [x[:25] for x in TEXTS[60:]]
    evened, plain = (keywords(*sides, equal_lengths=x, min_count=60) for x in (True, False))
    assert "not evened" in plain.notes[0] and "were evened" in evened.notes[0]
    smallest = [min(x.document_pvalue for x in found) for found in (evened, plain)]
    assert smallest[1] < 1e-9 < 1e-4 < smallest[0]


def test_the_conservative_log_ratio_respects_documents_and_the_family():
    target = [MARKED[0] + ["burst"] * 5000, *MARKED[1:]]
    found = keywords(target, TEXTS[60:], measure="conservative_log_ratio")
    assert words(x for x in found if x.score) == ["real"]
    assert found[0].score == measures.conservative_log_ratio(found[0].table, tests=len(found))
    (row,) = keywords(
        target, TEXTS[60:], extra=["conservative_log_ratio"], predicate=lambda x: x == "burst"
    )
    assert (
        row.conservative_log_ratio == 0
        and np.isfinite(keywords(target, TEXTS[60:]).columns()["log_ratio"]).all()
    )


GESTURES = [[*x[:99], "shook", "his", "head", *x[99:]] for x in TEXTS[:60]]


def test_key_phrases_hide_their_fragments_and_agree_from_shards():
    found = keywords(GESTURES, TEXTS[60:], max_length=4, **STRICT)
    assert words(found) == ["shook his head"] and (found[0].length, found[0].count) == (3, 60)
    assert len(concordance(GESTURES, found[0])) == 60
    assert (
        len(keywords(GESTURES, TEXTS[60:], min_length=2, max_length=4, fragments=True, **STRICT))
        == 3
    )
    shards = [
        sum(DocumentCounts(x[i::3], max_length=4) for i in range(3)) for x in (GESTURES, TEXTS[60:])
    ]
    for length in 1, 3:
        assert keywords(*shards, max_length=length) == keywords(
            GESTURES, TEXTS[60:], max_length=length
        )
    with pytest.raises(ValueError, match="max_length=5"):
        keywords(*shards, max_length=5)
    with pytest.raises(ValueError, match="no phrases of 2 words"):
        keywords(GESTURES, count_words(TEXTS), max_length=2)


@pytest.mark.parametrize("options", [{}, {"within": "half"}, {"unit": "pair"}, {"max_length": 2}])
def test_each_group_is_compared_with_the_rest(options):
    numbers = np.arange(60)
    texts = [text[: 100 + 90 * (i % 3)] + [f"own {i % 3}"] * 3 for i, text in enumerate(TEXTS[:60])]
    whole = corpus(texts, kind=numbers % 3, half=numbers // 30, pair=numbers // 6 * 3 + numbers % 3)
    found = keywords(whole, by="kind", extra=["dp", "per_million"], **options)
    for kind in range(3):
        sides = whole.select(numbers % 3 == kind), whole.select(numbers % 3 != kind)
        alone = keywords(*sides, alternative="greater", extra=["dp", "per_million"], **options)
        expected, own = (
            [x for x in alone if x.count > x.expected],
            [x for x in found if x.group == kind],
        )
        assert [(x.words, x.table) for x in own] == [(x.words, x.table) for x in expected]
        for name in "pvalue", "dp", "per_million":
            assert [getattr(x, name) for x in own] == pytest.approx(
                [getattr(x, name) for x in expected]
            )
    best = keywords(whole, by="kind", top=1, **options, **STRICT)
    assert [(x.group, x.words[0]) for x in best] == [(kind, f"own {kind}") for kind in range(3)]


def test_one_correction_covers_every_group():
    whole = corpus(
        [x + [f"own {i % 2}"] * 5 for i, x in enumerate(TEXTS[:40])],
        kind=["a", "B ", "A", "b"] * 10,
    )
    both = keywords(whole, by="kind", correction="bonferroni", top=1)
    two_sided = keywords(
        whole.select(kind="a"), whole.select(kind="b"), correction="bonferroni", top=1
    )
    assert len(both) == 2 and next(iter(both.columns())) == "group"
    assert both[0].adjusted_pvalue == pytest.approx(two_sided[0].adjusted_pvalue)
    assert len(concordance(whole, keywords(whole, by="kind", predicate=lambda x: x == 0)[0])) < len(
        concordance(whole, 0)
    )


def test_a_contrast_is_tested_on_documents_too():
    texts = [[["strong", "tea", i], ["powerful", "car", -i]] * 2 for i in range(1, 13)]
    texts[0] += [["strong", "burst"]] * 40
    whole = Corpus.from_documents(texts, {"author": np.arange(12) // 6})
    assert words(contrast(whole, "strong", "powerful", alpha=0.01)) == ["tea", "car"]
    assert "burst" in words(contrast(whole, "strong", "powerful", unit="tokens", alpha=0.01))
    assert "2 against 2 values of author" in str(
        contrast(whole, "strong", "powerful", unit="author")
    )
    treebank = read_conllu(io.StringIO(TREEBANK))
    assert words(contrast(treebank, "drink", "drank", relation="obj")) == ["tea", "teas"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a reference"),
        ({"by": "kind", "reference": TEXTS}, "either a reference"),
        ({"by": "genre"}, "no field 'genre'.*kind"),
        ({"by": "kind", "alternative": "less"}, "overuses"),
        ({"reference": TEXTS[5:], "unit": "kind"}, "no document of the reference"),
        ({"reference": {1: 2}, "within": "kind"}, "only counts"),
        ({"by": "kind", "min_length": 2}, "give a max_length"),
    ],
)
def test_a_design_that_cannot_be_met_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        keywords(corpus(TEXTS[:4], kind=list("abab")), **options)


def test_rates_and_dispersion():
    sides = Corpus.from_texts(["a a b", "b"]), Corpus.from_texts(["a c", "c c c"])
    row = keywords(*sides, extra=["per_million", "dp"], predicate="a".__eq__)[0]
    assert (row.per_million, row.reference_per_million, row.dp) == (500_000, 200_000, 0.25)


def test_sizes():
    (row,) = keywords({"give": 461}, {"give": 146}, sizes=(1035, 1919), alternative="observed")
    assert row.table == Table.from_corpora(461, 1035, 146, 1919)
    assert row.pvalue == pytest.approx(1.84e-120, rel=3e-3, abs=0)
    with pytest.raises(ValueError, match="add up to 461"):
        keywords({"give": 461}, {"give": 146}, sizes=(400, 1919))


def test_a_word_that_a_cut_list_lacks_has_the_most_that_it_can():
    listed = read_frequencies(
        io.StringIO("#Word Tokens: 1000\n1\t500\tthe\n2\t20\tof\n3\t0\ttea\n")
    )
    found = keywords({"the": 40, "oil": 58, "rare": 1, "tea": 1}, listed)
    assert {row.words[0]: row.reference_count for row in found} == {
        "oil": 20,
        "tea": 0,
        "the": 500,
        "of": 20,
    }
    assert found[0].table.row_totals == (100, 1000) and "cut short" in str(found)


def test_the_manuals_collexeme_recipe_reverses_no_verb(shared):
    rows = list(
        csv.reader(
            (shared / "reference/collexemes/go-verb.tsv").read_text().splitlines()[1:], "excel-tab"
        )
    )
    inside, overall = ({row[0]: int(row[i]) for row in rows} for i in (1, 2))
    size, total = sum(inside.values()), 93_993_713
    elsewhere = {verb: overall[verb] - inside[verb] for verb in inside}
    for row in keywords(inside, elsewhere, sizes=(size, total - size), alternative="observed"):
        assert (row.score > 0) == (row.count * total > overall[row.words[0]] * size)


def test_state_of_the_union(shared):
    addresses, order = Corpus(read_texts(shared / "corpora/state-of-the-union")), np.arange(233)

    def found(mask):
        return len(keywords(addresses.select(mask), addresses.select(~mask), **STRICT))

    assert found(order < 110) >= 1250 and found(order >= 213) >= 350
    assert found(np.random.default_rng(0).permutation(order) < 116) == 0


def test_two_treebanks_must_be_counted_by_the_same_layer():
    words = read_conllu(io.StringIO(TREEBANK))
    with pytest.raises(ValueError, match="by lemma, but another by word"):
        keywords(words.layer("lemma"), words)
    assert keywords(words.layer("lemma"), Corpus([["tea"]]), predicate="tea".__eq__)[0].count == 3


def test_two_models_on_the_same_prompts(shared):
    answers = Corpus(read_table(shared / "corpora/labelled/answers.jsonl.xz"))
    sides = answers.select(model="gpt-4o"), answers.select(model="davinci-003")
    assert len(keywords(*sides, within="prompt", **BY_RATE)) >= 65


def test_phrases_of_a_selection_against_its_corpus_are_those_against_the_rest():
    texts = ["a b-c d", "a b e", "x b-c d", "x y b c d", "x y b c d z"]
    whole = Corpus.from_texts(texts, {"side": [1, 1, 2, 2, 2]})
    part, rest = whole.select(side=1), whole.select(side=2)
    assert keywords(part, whole, max_length=2) == keywords(part, rest, max_length=2)


def test_a_word_has_the_same_p_value_whatever_phrases_are_counted():
    sides = [x[:100] for x in MARKED], TEXTS[60:]
    alone, among = (keywords(*sides, max_length=n, fragments=True) for n in (1, 2))
    assert {x.words: x.pvalue for x in alone} == {x.words: x.pvalue for x in among if x.length == 1}


def test_any_partial_counts_are_taken_for_a_cut_list():
    counts = count_words(TEXTS[60:])
    commonest = dict(counts.most_common(100))
    found = keywords(TEXTS[:60], commonest, sizes=(None, counts.total()), **BY_RATE)
    assert not found and "cut short" in str(found)
    listed = read_frequencies(io.StringIO("#Word Tokens: 1000\n1\t500\tthe\n2\t20\tof\n"))
    assert (listed + listed).size == 2000
    with pytest.raises(ValueError, match="give None"):
        keywords(TEXTS[:60], commonest, sizes=(30_001, counts.total()))


def test_the_sides_are_named_by_all_that_sets_them_apart():
    whole = corpus(
        TEXTS[:6], party=list("dddrrr"), name=["Ann", "Ann", "Bo", "Cy", "Cy", "Di"], era=[1] * 6
    )
    assert keywords(whole.select(name="Ann"), whole.select(party="r")).sides == (
        "party d and name Ann",
        "party r",
    )
    assert keywords(whole, {1: 5}).sides == ("the target", "the reference")


def test_a_unit_that_was_asked_for_is_kept_to():
    whole = corpus(TEXTS[:6], name=list("aaabbb"))
    found = keywords(whole.select(name="a"), whole.select(name="b"), unit="name", alpha=0.05)
    assert not found and "too few" in str(found)
    answers = [["yes"]] * 90 + [["no"]] * 10, [["yes"]] * 10 + [["no"]] * 90
    assert (
        not keywords(*answers, **STRICT) and len(keywords(*answers, unit="document", **STRICT)) == 2
    )


def test_corpora_that_were_read_differently():
    with pytest.raises(ValueError, match="different lowercase"):
        keywords(Corpus.from_texts(["I do"], lowercase=False), Corpus.from_texts(["I do"]))
    with pytest.raises(ValueError, match="different hyphens"):
        keywords(Corpus.from_texts(["so-so"], hyphens="keep"), Corpus.from_texts(["so-so"]))
    found = keywords(read_conllu(io.StringIO(TREEBANK)), Corpus.from_texts(["Tea. Ale."]))
    assert "." not in words(found) and "Punctuation is left out" in str(found)
