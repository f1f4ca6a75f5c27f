"""The corpus layer: text to counts to ranked words and phrases.

Wherever sentences are asked for, they are a `Corpus`, what `read_texts` returns, spaCy documents,
or any iterable of token sequences. A token is usually a string, but anything hashable will do. No
pair, window or phrase spans two sentences.
"""

from ..core.optional_packages import require

require("corpus", __name__, "numpy", "scipy", "regex", "tqdm", "typing_extensions")

from .analyses.collocates import collocates
from .analyses.collocations import collocations
from .analyses.comparison import Comparison, compare_tests
from .analyses.concordance import concordance
from .analyses.contrast import contrast
from .analyses.distribution import distribution
from .analyses.keywords import keywords
from .analyses.merger import PhraseMerger
from .analyses.merging import merge_phrases
from .analyses.offsets import offsets
from .analyses.phrases import phrases
from .analyses.sketch import word_sketch
from .analyses.spectrum import Spectrum, frequency_spectrum
from .analyses.word_list import word_list
from .counting.words import count_words
from .documents import DocumentCounts
from .finding.nodes import Node
from .pairs import PairCounts, count_pairs
from .reading.conllu import read_conllu
from .reading.corpus import Corpus
from .reading.frequencies import Frequencies, read_frequencies
from .reading.objects import Sentences
from .reading.tables import read_table
from .reading.tagged import read_tagged
from .reading.texts import read_texts
from .reading.vertical import read_vertical
from .reading.xml_files import read_xml
from .results.counts import Distribution, Forms
from .results.lines import Concordance, Line
from .results.ranking import KeywordRanking, Ranking, Row
from .scoring.options import Options
from .text.tokenizer import TextOptions, tokenize

__all__ = [
    "Comparison",
    "Concordance",
    "Corpus",
    "Distribution",
    "DocumentCounts",
    "Forms",
    "Frequencies",
    "KeywordRanking",
    "Line",
    "Node",
    "Options",
    "PairCounts",
    "PhraseMerger",
    "Ranking",
    "Row",
    "Sentences",
    "Spectrum",
    "TextOptions",
    "collocates",
    "collocations",
    "compare_tests",
    "concordance",
    "contrast",
    "count_pairs",
    "count_words",
    "distribution",
    "frequency_spectrum",
    "keywords",
    "merge_phrases",
    "offsets",
    "phrases",
    "read_conllu",
    "read_frequencies",
    "read_table",
    "read_tagged",
    "read_texts",
    "read_vertical",
    "read_xml",
    "tokenize",
    "word_list",
    "word_sketch",
]
