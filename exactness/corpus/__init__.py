"""The corpus layer: text to counts to ranked words.

Wherever sentences are asked for, they are an iterable of token sequences, read once. A token is
usually a string, but anything hashable will do. No pair or window spans two sentences.
"""

from ..core.extra import require_corpus_extra

require_corpus_extra(__name__, "numpy", "scipy", "regex", "tqdm")

from .association import collocates, collocations, keywords  # noqa: E402
from .distances import offsets  # noqa: E402
from .experiment import Comparison, Spectrum, compare_tests, frequency_spectrum  # noqa: E402
from .files import read_texts  # noqa: E402
from .options import Options  # noqa: E402
from .pairs import PairCounts, count_pairs  # noqa: E402
from .ranking import Ranking, Row  # noqa: E402
from .tokenizer import tokenize  # noqa: E402
from .words import count_words  # noqa: E402

__all__ = [
    "Comparison",
    "Options",
    "PairCounts",
    "Ranking",
    "Row",
    "Spectrum",
    "collocates",
    "collocations",
    "compare_tests",
    "count_pairs",
    "count_words",
    "frequency_spectrum",
    "keywords",
    "offsets",
    "read_texts",
    "tokenize",
]
