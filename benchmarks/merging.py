"""Finding phrases and merging them, in bulk and one text at a time, beside gensim."""

from functools import partial
from itertools import chain

from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

from exactness.corpus import PhraseMerger, merge_phrases, phrases

from .timing import compare

_PHRASES, _TEXTS = 5000, 500
find = partial(phrases, min_count=5, stop_words="en", correction="holm", alpha=0.05)


def found_and_merged(sentences):
    return list(merge_phrases(sentences, find(sentences)))


def two_passes_of_gensim(sentences):
    """The two frozen models, and the merged sentences."""
    models = []
    for _ in range(2):
        model = Phrases(sentences, min_count=5, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
        sentences = list(model[sentences])
        models.append(model)
    return models, sentences


def on_text(text):
    sentences = text.sentences
    peer = "gensim, two passes", partial(two_passes_of_gensim, sentences), 10
    compare("finding and merging, in one call", lambda: list(merge_phrases(sentences, find)), peer)
    compare("the same in two calls", partial(found_and_merged, sentences), peer)
    compare("the same from a Corpus", partial(found_and_merged, text.corpus), peer)

    (first, second), _ = two_passes_of_gensim(sentences)
    merger = PhraseMerger(phrases(text.corpus, stop_words="en", top=_PHRASES))
    tokens = list(chain.from_iterable(sentences))
    for words in 10, 200:
        texts = [tokens[i : i + words] for i in range(0, len(tokens), len(tokens) // _TEXTS + 1)]
        compare(
            f"{len(merger.phrases):,} phrases in a text of {words} words",
            lambda texts=texts: [merger(x) for x in texts],
            ("gensim, two frozen", lambda texts=texts: [second[first[x]] for x in texts], 1),
            each=len(texts),
        )
