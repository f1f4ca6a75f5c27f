"""From token lists, and from a Corpus, to ranked words."""

import heapq
from collections import Counter
from functools import partial
from itertools import chain, pairwise

import exact_tests
import numpy as np
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

from exactness.adapters import sklearn_scorer
from exactness.corpus import collocates, collocations, keywords

from .timing import compare

TOP = 100


def nltk_top(sentences, window=1):
    # What from_documents does, which itself takes no window.
    padded = BigramCollocationFinder._build_new_documents(sentences, window + 1, pad_right=True)
    finder = BigramCollocationFinder.from_words(padded, window + 1)

    def likelihood_ratio(*counts):
        try:
            return BigramAssocMeasures.likelihood_ratio(*counts)
        except ValueError:  # its margins can imply a negative cell
            return None

    return finder.nbest(likelihood_ratio, TOP)


def counter_and_exact_tests(sentences):
    pairs = Counter(chain.from_iterable(map(pairwise, sentences)))
    rows, columns, total = Counter(), Counter(), pairs.total()
    for (first, second), n in pairs.items():
        rows[first] += n
        columns[second] += n

    def log_p(item):
        (first, second), n = item
        row, column = rows[first], columns[second]
        table = [[n, row - n], [column - n, total - row - column + n]]
        return exact_tests.fisher_exact(table, "greater", logp=True)

    return heapq.nsmallest(TOP, pairs.items(), key=log_p)


def peer_top(words, here, there, side):
    size, other = here.total(), there.total()

    def log_p(word):
        table = [[here[word], size - here[word]], [there[word], other - there[word]]]
        return exact_tests.fisher_exact(table, side, logp=True)

    return heapq.nsmallest(TOP, words, key=log_p)


def peer_keywords(target, reference):
    here, there = Counter(chain.from_iterable(target)), Counter(chain.from_iterable(reference))
    return peer_top(here.keys() | there.keys(), here, there, "two-sided")


def peer_collocates(sentences, node):
    everywhere, inside = Counter(chain.from_iterable(sentences)), Counter()
    for sentence in sentences:
        if node in sentence:
            places = [i for i, word in enumerate(sentence) if word == node]
            near = {j for i in places for j in range(max(i - 4, 0), min(i + 5, len(sentence)))}
            inside.update(sentence[j] for j in near)
    del everywhere[node], inside[node]
    return peer_top(inside, inside, everywhere - inside, "greater")


def on_text(text):
    sentences, corpus, name = text.sentences, text.corpus, "Counter + exact-tests"
    compare(
        "token lists to the top 100",
        partial(collocations, sentences, top=TOP),
        ("NLTK", partial(nltk_top, sentences), 25),
        (name, partial(counter_and_exact_tests, sentences), 7),
    )
    halves = [corpus.select(x == side for x in text.first_half) for side in (True, False)]
    peer = partial(peer_keywords, sentences[: len(halves[0])], sentences[len(halves[0]) :])
    compare(
        "keywords of a Corpus, with documents", partial(keywords, *halves, top=TOP), (name, peer, 4)
    )
    commonest = Counter(chain.from_iterable(sentences)).most_common(1000)
    for rank, target in (1, None), (len(commonest), 30):
        node = commonest[rank - 1][0]
        peer = name, partial(peer_collocates, sentences, node), target
        compare(
            f"collocates in a Corpus, word {rank}", partial(collocates, corpus, node, top=TOP), peer
        )

    documents = [sentences[i : i + 10] for i in range(0, len(sentences), 10)]
    matrix = CountVectorizer(analyzer=chain.from_iterable).fit_transform(documents)
    for classes in 2, 20:
        labels = np.arange(len(documents)) * classes // len(documents)
        ours, theirs = (lambda f=f, y=labels: f(matrix.copy(), y) for f in (sklearn_scorer(), chi2))
        compare(f"feature scores, {classes} classes", ours, ("scikit-learn's chi2", theirs, 1))
