"""The corpus layer: text to counts to ranked words and phrases.

Wherever sentences are asked for, they are a `Corpus`, what `read_texts` returns, spaCy documents,
or any iterable of token sequences. A token is usually a string, but anything hashable will do. No
pair, window or phrase spans two sentences.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ..core.optional_packages import require

require("corpus", __name__, "numpy", "scipy", "regex", "tqdm", "typing_extensions")

if TYPE_CHECKING:
    from .analyses.collocates import collocates as collocates
    from .analyses.collocations import collocations as collocations
    from .analyses.comparison import Comparison as Comparison, compare_tests as compare_tests
    from .analyses.concordance import concordance as concordance
    from .analyses.contrast import contrast as contrast
    from .analyses.distribution import distribution as distribution
    from .analyses.keywords import keywords as keywords
    from .analyses.merger import PhraseMerger as PhraseMerger
    from .analyses.merging import merge_phrases as merge_phrases
    from .analyses.offsets import offsets as offsets
    from .analyses.phrases import phrases as phrases
    from .analyses.sketch import word_sketch as word_sketch
    from .analyses.spectrum import Spectrum as Spectrum, frequency_spectrum as frequency_spectrum
    from .analyses.word_list import word_list as word_list
    from .background import limit_workers as limit_workers
    from .counting.words import count_words as count_words
    from .documents import DocumentCounts as DocumentCounts
    from .finding.nodes import Node as Node
    from .pairs import PairCounts as PairCounts, count_pairs as count_pairs
    from .reading.conllu import read_conllu as read_conllu
    from .reading.corpus import Corpus as Corpus
    from .reading.frequencies import (
        Frequencies as Frequencies,
        read_frequencies as read_frequencies,
    )
    from .reading.objects import Sentences as Sentences
    from .reading.tables import read_table as read_table
    from .reading.tagged import read_tagged as read_tagged
    from .reading.texts import read_texts as read_texts
    from .reading.vertical import read_vertical as read_vertical
    from .reading.xml_files import read_xml as read_xml
    from .results.counts import Distribution as Distribution, Forms as Forms
    from .results.lines import Concordance as Concordance, Line as Line
    from .results.ranking import KeywordRanking as KeywordRanking, Ranking as Ranking, Row as Row
    from .scoring.options import Options as Options
    from .text.tokenizer import TextOptions as TextOptions, tokenize as tokenize
else:
    # Each name is imported when it is first used, so that a short job starts quickly.
    _MODULES = {
        "collocates": ".analyses.collocates",
        "collocations": ".analyses.collocations",
        "Comparison": ".analyses.comparison",
        "compare_tests": ".analyses.comparison",
        "concordance": ".analyses.concordance",
        "contrast": ".analyses.contrast",
        "distribution": ".analyses.distribution",
        "keywords": ".analyses.keywords",
        "PhraseMerger": ".analyses.merger",
        "merge_phrases": ".analyses.merging",
        "offsets": ".analyses.offsets",
        "phrases": ".analyses.phrases",
        "word_sketch": ".analyses.sketch",
        "Spectrum": ".analyses.spectrum",
        "frequency_spectrum": ".analyses.spectrum",
        "word_list": ".analyses.word_list",
        "limit_workers": ".background",
        "count_words": ".counting.words",
        "DocumentCounts": ".documents",
        "Node": ".finding.nodes",
        "PairCounts": ".pairs",
        "count_pairs": ".pairs",
        "read_conllu": ".reading.conllu",
        "Corpus": ".reading.corpus",
        "Frequencies": ".reading.frequencies",
        "read_frequencies": ".reading.frequencies",
        "Sentences": ".reading.objects",
        "read_table": ".reading.tables",
        "read_tagged": ".reading.tagged",
        "read_texts": ".reading.texts",
        "read_vertical": ".reading.vertical",
        "read_xml": ".reading.xml_files",
        "Distribution": ".results.counts",
        "Forms": ".results.counts",
        "Concordance": ".results.lines",
        "Line": ".results.lines",
        "KeywordRanking": ".results.ranking",
        "Ranking": ".results.ranking",
        "Row": ".results.ranking",
        "Options": ".scoring.options",
        "TextOptions": ".text.tokenizer",
        "tokenize": ".text.tokenizer",
    }
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_MODULES[name], __name__), name)
        return value

    def __dir__():
        return __all__
