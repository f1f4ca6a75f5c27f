import math
import statistics
from collections import Counter, defaultdict

import pytest
from hypothesis import given, strategies as st

from exactness.corpus import offsets

from .samples import corpora


@given(corpora, st.integers(1, 5))
def test_against_lists_of_offsets(sentences, window):
    seen = defaultdict(list)
    for sentence in sentences:
        for i, first in enumerate(sentence):
            for j, second in enumerate(sentence):
                if 0 < abs(j - i) <= window:
                    seen[first, second].append(j - i)
    ranking = offsets(iter(sentences), window)
    assert sorted(sorted(row.words) for row in ranking) == sorted([x, y] for x, y in seen if x <= y)
    assert all(row.mean >= 0 for row in ranking)
    around_a = offsets([*sentences, ["a"]], window, second="a")
    assert sorted(row.words for row in around_a) == sorted(x for x in seen if x[1] == "a")
    for row in [*ranking, *around_a]:
        found = seen[row.words]
        assert (row.count, row.histogram) == (len(found), Counter(found))
        assert row.mean == statistics.mean(found)
        sd = statistics.stdev(found) if len(found) > 1 else math.nan
        assert (row.sd, -row.score) == pytest.approx((sd, sd), rel=1e-14, abs=0, nan_ok=True)


def test_fixed_distances_rank_first():
    sentences = [f"knocked {x} door".split() for x in ("on his", "at the", "on the big", "on a")]
    ranking = offsets(sentences, min_count=3)
    assert [row.words for row in ranking] == [
        ("knocked", "on"),
        ("knocked", "door"),
        ("on", "door"),
    ]
    assert (ranking[1].mean, ranking[1].sd) == (3.25, 0.5)


def test_a_predicate_may_keep_only_the_backward_order():
    (row,) = offsets([["a", "b"]], predicate=lambda first, second: first == "b")
    assert (row.words, row.mean) == (("b", "a"), -1)


def test_a_window_beyond_the_limit_is_refused_only_where_it_would_be_used():
    assert len(offsets([["a", "b"]], window=10**9)) == 1
    with pytest.raises(ValueError, match="limit of 1,000"):
        offsets([range(5000)], window=10**9)


def test_a_pair_with_no_usual_order_is_listed_alphabetically():
    assert [row.words for row in offsets([["b", "a"], ["a", "b"]])] == [("a", "b")]
