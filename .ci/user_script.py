"""The documented API as a user's type checker sees it in the installed wheel."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

import exactness as ex
from exactness import adapters, arrays, corpus, measures

Floats = NDArray[np.float64]

oil = ex.Table.from_marginals(17, 246, 952, 1382828)
odds, p = ex.fisher_exact([[3, 1], [1, 3]], "greater", midp=True)
assert_type(p, float)
assert_type(ex.fisher_exact(np.eye(2, dtype=int)).log_pvalue, float)
assert_type(oil.fisher_exact().pvalue, float)
assert_type(oil.fisher_exact(digits=30).pvalue, Any)
assert_type(ex.g_test(oil).statistic, float)
assert_type(oil.chi2_test(correction=True).pvalue, float)
assert_type(ex.odds_ratio(oil, confidence=0.9).low, float)
assert_type(ex.exact_conditional_test(oil, "g2", samples=99).standard_error, float)
assert_type(oil.report(["oil", "other"]).chi2.pvalue, float)
assert_type(measures.conservative_log_ratio(oil, alpha=0.01), float)
assert_type(adapters.nltk_scorer("pmi")(17.0, (246, 952), 1382828), float)

assert_type(arrays.fisher_exact([1, 2], np.array([3, 4]), 5, 6, "less").log_pvalue, Floats)
assert_type(arrays.score(measures.dice, 1, 2, 3, 4), Floats)
assert_type(arrays.adjust_log_pvalues([-1.0], "holm"), Floats)

sentences = corpus.tokenize("Strong tea. Strong tea.")
counts = corpus.count_pairs(sentences) + corpus.count_pairs(corpus.read_texts(["folder"]))
strict = partial(measures.conservative_log_ratio, tests=100)
ranking = corpus.collocations(counts, top=5, correction="bh", extra=["dice", strict])
assert_type(ranking[:2][0].pvalue, float)
assert_type(ranking[0].table, ex.Table)
ranking.to_csv("out.csv")
corpus.collocations(sum([counts], corpus.PairCounts()), measure=lambda table: table.total)
corpus.collocates(sentences, "tea", left=2, right=0, stop_words={"the"})
corpus.keywords(corpus.count_words(sentences), {"tea": 3}, predicate=str.isalpha)
assert_type(corpus.compare_tests(sentences, second="tea").correlations["fisher", "g2"], float)
held = corpus.Corpus.from_texts(["Strong tea."], {"year": [1]}, language="en").select(year=1)
found = corpus.phrases(held, stop_words="en", extra=["dp", "dice"])
assert_type(corpus.concordance(held, found[0])[:1][0].left, str)
assert_type(corpus.keywords(held, corpus.read_frequencies("list"))[:9].unit, str)
assert_type(ex.binomial_test(1, 2).pvalue, float)


def wrapper(table: ex.TableLike, side: ex.Alternative, name: ex.MeasureName) -> ex.Result[float]:
    corpus.collocations(held, name)
    corpus.collocations(held, "fishr")  # type: ignore[arg-type]
    return ex.fisher_exact(table, side)


assert_type(corpus.frequency_spectrum(sentences).words, dict[int, int])
assert_type(corpus.read_table("chats.parquet", "reply.text", fields=["model"]), corpus.Corpus)
assert_type(corpus.read_xml("play.xml", document="sp", language="en"), corpus.Corpus)
assert_type(corpus.read_tagged("brown/").layer("tag"), corpus.Corpus)
corpus.keywords(corpus.read_texts("novels/", metadata="books.csv", errors="replace"), held)
