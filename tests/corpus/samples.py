"""Corpora for the tests, and plain ways to count them."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

corpora = st.lists(st.lists(st.sampled_from("abcdef"), max_size=9), max_size=12)


def zipf_text(tokens, seed=0, words=3000):
    """Sentences of 20 words with no association among them."""
    weights = 1 / np.arange(1, words + 1)
    ids = np.random.default_rng(seed).choice(words, (tokens // 20, 20), p=weights / weights.sum())
    return [[f"w{i}" for i in sentence] for sentence in ids.tolist()]


def plain_pairs(sentences, window=1):
    return Counter(
        (word, other)
        for sentence in sentences
        for i, word in enumerate(sentence)
        for other in sentence[i + 1 : i + 1 + window]
    )


def plain_table(pairs, first, second):
    def count(in_row, in_column):
        return sum(
            n for (x, y), n in pairs.items() if (x == first, y == second) == (in_row, in_column)
        )

    return (count(True, True), count(True, False)), (count(False, True), count(False, False))
