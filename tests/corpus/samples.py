"""Corpora for the tests, and plain ways to count them."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

# A sentence is drawn as one string, which is several times as quick as a draw for each word.
corpora = st.lists(st.text("abcdef", max_size=9).map(list), max_size=12)


def zipf_text(tokens, seed=0, words=3000):
    """Sentences of 20 words with no association among them."""
    weights = 1 / np.arange(1, words + 1)
    ids = np.random.default_rng(seed).choice(words, (tokens // 20, 20), p=weights / weights.sum())
    return np.array([f"w{i}" for i in range(words)], object)[ids].tolist()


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


documents = st.lists(corpora, min_size=2, max_size=5)

TREEBANK = """\
# newdoc id = one
# meta::genre = talk
# text = We don't drink strong tea.
1|We|we|PRON|PRP|_|4|nsubj|_|_
2-3|don't|_|_|_|_|_|_|_|_
2|do|do|AUX|VBP|_|4|aux|_|_
3|n't|not|PART|RB|_|4|advmod|_|_
4|drink|drink|VERB|VB|_|0|root|_|_
4.1|ghost|ghost|VERB|VB|_|_|_|_|_
5|strong|strong|ADJ|JJ|_|6|amod|_|_
6|tea|tea|NOUN|NN|_|4|obj|_|SpaceAfter=No
7|.|.|PUNCT|.|_|4|punct|_|_

# newdoc id = two
1|Strong|strong|ADJ|JJ|_|2|amod|_|_
2|teas|tea|NOUN|NNS|_|4|obj|_|_
3|she|she|PRON|PRP|_|4|nsubj|_|_
4|drank|drink|VERB|VBD|_|0|root|_|_

1|Pour|_|VERB|VB|_|0|root|_|_
2|strong|strong|ADJ|JJ|_|3|amod|_|_
3|tea|tea|NOUN|NN|_|1|obj|_|_
""".replace("|", "\t")


def bursty_documents(count, tokens, seed=0, words=1500):
    """Documents from one source, each of which dwells on some words of its own."""
    random = np.random.default_rng(seed)
    weights = random.gamma(0.5, 1, (count, words)) / np.arange(1, words + 1)
    return [random.choice(words, tokens, p=x / x.sum()).tolist() for x in weights]


def ngrams(sentences, length):
    return [tuple(x[i : i + length]) for x in sentences for i in range(len(x) - length + 1)]
