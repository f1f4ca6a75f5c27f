import pickle
import re
import tracemalloc
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, strategies as st

from exactness.corpus import PairCounts, collocations, count_pairs, count_words
from exactness.corpus.counting import tally

from ..support import DATA
from .samples import corpora, plain_pairs, plain_table, zipf_text

windows = st.sampled_from([1, 2, 3, 10**30])


@given(corpora, windows)
def test_counts_and_tables(sentences, window):
    counts, expected = count_pairs(iter(sentences), window), plain_pairs(sentences, window)
    assert dict(counts.items()) == dict(counts) == expected
    assert counts.total == sum(counts.values()) == expected.total()
    for pair in ("a", "a"), ("a", "b"), ("c", "unseen"):
        assert counts.table(*pair).counts == plain_table(expected, *pair)
        assert (counts[pair], counts.get(pair)) == (expected[pair], expected.get(pair))
        assert (pair in counts) == (pair in expected)


def test_many_batches_and_one_enormous_sentence(monkeypatch):
    monkeypatch.setattr(tally, "_PENDING_AT_A_TIME", 100)
    sentences = zipf_text(60_000)
    sentences.append(list(chain(*zipf_text(40_000, seed=1))))
    assert count_pairs(sentences, 2) == plain_pairs(sentences, 2)
    assert count_words(sentences) == Counter(chain(*sentences))


def test_any_sequence_of_any_tokens():
    sentences = [iter([1, 2]), np.array(["a", "b"]), (("run", "V"), None)]
    assert set(count_pairs(sentences)) == {(1, 2), ("a", "b"), (("run", "V"), None)}


@pytest.mark.parametrize("wrong", ["some text", ["some", "tokens"], [b"ab"], [{"a", "b"}], [1], 1])
def test_a_string_is_not_a_sentence(wrong):
    with pytest.raises(TypeError, match=r"tokenize\(text\)"):
        count_pairs(wrong)


def test_nesting_too_deep():
    with pytest.raises(TypeError, match="hashable"):
        count_pairs([[["a", "b"], ["c"]]])


@given(st.lists(corpora, max_size=4), windows)
def test_shards_pickle_and_add_up(shards, window):
    parts = [pickle.loads(pickle.dumps(count_pairs(shard, window))) for shard in shards]
    whole, total = count_pairs(chain(*shards), window), sum(parts[::-1], PairCounts())
    assert total == whole
    assert collocations(total) == collocations(whole)


def test_sum_inequality_and_mixed_windows():
    one = count_pairs([["a", "b"]])
    assert sum([one, one]) == {("a", "b"): 2} and one + one != one != count_pairs([["b", "a"]])
    with pytest.raises(ValueError, match="window 1 and 2"):
        one + count_pairs([["a", "b"]], 2)


def test_counts_pickled_by_release_0_1_still_open():
    counts = pickle.loads((DATA / "pair-counts-format-1.pickle").read_bytes())
    assert counts.window == 2
    assert counts == {("thé", "b"): 2, ("thé", "c"): 1, ("b", "c"): 1}


def test_ready_made_pairs():
    expected = {("eat", "pie"): 2, ("cut", "pie"): 1}
    assert PairCounts(iter([("eat", "pie"), ["cut", "pie"], ("eat", "pie")])) == expected
    assert PairCounts({("eat", "pie"): 2.0, ("cut", "pie"): 1, ("cut", "tea"): 0}) == expected
    assert count_pairs(expected) == count_pairs(Counter(expected).elements()) == expected
    assert collocations(expected) == collocations(PairCounts(expected))


@pytest.mark.parametrize(
    ("pairs", "error", "message"),
    [
        ({"ab": 1}, TypeError, "two words"),
        ([("a", "b", "c")], TypeError, "two words"),
        ({("a", "b"): 1.5}, ValueError, r"\('a', 'b'\) is 1.5"),
        ({("a", "b"): -1}, ValueError, "negative"),
        ({("a", "b"): 2**64}, ValueError, r"10\*\*15"),
    ],
)
def test_bad_ready_made_pairs(pairs, error, message):
    with pytest.raises(error, match=message):
        PairCounts(pairs)


@pytest.mark.parametrize(("name", "window"), [("lincoln1865", 1), ("lincoln1865.window4", 3)])
def test_against_nsp(shared, name, window):
    text = (shared / "corpora/inaugural/1865-Lincoln.txt").read_text("utf-8")
    counts = count_pairs([re.findall(r"\w+|[.,;:?!]", text)], window)
    total, *lines = (shared / f"reference/nsp/{name}.cnt").read_text("utf-8").splitlines()
    assert (counts.total, len(counts)) == (int(total), len(lines))
    for first, second, figures in (line.split("<>") for line in lines):
        table = counts.table(first, second)
        found = table.counts[0][0], table.row_totals[0], table.column_totals[0]
        assert found == tuple(map(int, figures.split()))


@pytest.mark.large
def test_memory_follows_distinct_pairs_not_tokens():
    sentences = zipf_text(100_000)

    def memory(repeats):
        tracemalloc.start()
        counts = count_pairs(chain.from_iterable([sentences] * repeats))
        at_rest, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert at_rest < 50 * len(counts)
        return peak

    assert memory(40) < 1.2 * memory(13)


def test_counted_pairs_know_the_size_of_their_text():
    shards = [pickle.loads(pickle.dumps(count_pairs([list(x)], 2))) for x in ("ac", "d", "ace")]
    rates = {x.words: x.per_million for x in collocations(sum(shards), extra=["per_million"])}
    assert rates["a", "c"] == pytest.approx(2e6 / 6)
    assert (
        collocations({("a", "b"): 3, ("c", "d"): 1}, extra=["per_million"])[0].per_million == 75e4
    )
