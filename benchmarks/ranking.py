"""From token lists, and from files, to ranked words."""

import heapq
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import chain, pairwise

import exact_tests
import scipy.stats
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from exactness.corpus import collocates, collocations, keywords

from .timing import best_times, compare, duration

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


def scipy_top(words, here, there, side):
    size, other = here.total(), there.total()

    def p(word):
        table = [[here[word], size - here[word]], [there[word], other - there[word]]]
        return scipy.stats.fisher_exact(table, side).pvalue

    return heapq.nsmallest(TOP, words, key=p)


def scipy_keywords(target, reference):
    here, there = Counter(chain.from_iterable(target)), Counter(chain.from_iterable(reference))
    return scipy_top(here.keys() | there.keys(), here, there, "two-sided")


def scipy_collocates(sentences, node):
    everywhere, inside = Counter(chain.from_iterable(sentences)), Counter()
    for sentence in sentences:
        if node in sentence:
            places = [i for i, word in enumerate(sentence) if word == node]
            near = {j for i in places for j in range(max(i - 4, 0), min(i + 5, len(sentence)))}
            inside.update(sentence[j] for j in near)
    del everywhere[node], inside[node]
    return scipy_top(inside, inside, everywhere - inside, "greater")


def on_text(text):
    sentences = text.sentences
    compare(
        "token lists to the top 100",
        partial(collocations, sentences, top=TOP),
        ("NLTK", partial(nltk_top, sentences), 25),
        ("Counter + exact-tests", partial(counter_and_exact_tests, sentences), 7),
    )
    ours = partial(collocations, sentences, top=TOP, window=4)
    compare("the same, window 4", ours, ("NLTK", partial(nltk_top, sentences, 4), 15))

    halves = sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]
    peer = "Counter + SciPy", partial(scipy_keywords, *halves), 10
    compare("keywords, one half against the other", partial(keywords, *halves, top=TOP), peer)
    commonest = Counter(chain.from_iterable(sentences)).most_common(1000)
    for rank in 1, 30, len(commonest):
        node = commonest[rank - 1][0]
        peer = "Counter + SciPy", partial(scipy_collocates, sentences, node), 10
        ours = partial(collocates, sentences, node, top=TOP)
        compare(f"collocates of the word of rank {rank}", ours, peer)

    command = [sys.executable, "-m", "exactness", "collocations", text.path, "--top", str(TOP)]
    (taken,) = best_times(partial(subprocess.run, command, check=True, capture_output=True))
    print(f"{'the command, with start-up and tokenizing':<42}{duration(taken):>9}")
