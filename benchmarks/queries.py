"""Queries against a regular expression over the same tokens as one string, and their memory."""

import re
from functools import partial

from exactness.corpus import Corpus, concordance

from .scale import tenfold, traced, zipf_sentences
from .timing import compare, limit

# Each node, with an expression that finds it in lines of tokens, apart from overlapping matches.
_NODES = {
    "w0 w1 w999": r"\bw0 w1 w999\b",
    "w99* w0": r"\bw99\w* w0\b",
    '"w50" []{0,3} "w1.*"': r"\bw50(?: \w+){0,3} w1\w*",
    '"w0"+ "w1" | "w7" []* "w8"': r"\b(?:(?:w0 )+w1|w7(?: \w+)* w8)\b",
}


def run():
    sentences = list(zipf_sentences(10_000_000))
    corpus, text = Corpus(sentences), "\n".join(map(" ".join, sentences))
    for node, expression in _NODES.items():
        peer = "re.findall", partial(re.findall, expression, text), 2
        compare(f"{node} in 10M tokens", partial(concordance, corpus, node), peer)
    peak = traced(partial(concordance, corpus, "w0 w1 w999"))[2]
    limit("memory to find a rare phrase", peak / corpus.size, "bytes a token", 1)

    tenth = Corpus(sentences[: len(sentences) // 10])
    tenfold("[]* []* in 10M tokens against 1M", lambda x: concordance(x, "[]* []*"), tenth, corpus)
    unspaced = (Corpus.from_texts(["a,b," * size]) for size in (10_000, 100_000))
    tenfold("lines in ten times the text, unspaced", lambda x: list(concordance(x, "b")), *unspaced)
