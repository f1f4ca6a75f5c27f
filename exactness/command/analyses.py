"""The subcommands that work on a corpus."""

from __future__ import annotations

from typing import Any

from .. import corpus
from .comparisons import keywords
from .inputs import Inputs

# Any other subcommand has the name of its function in `exactness.corpus`.
_FUNCTIONS = {"words": "word_list", "sketch": "word_sketch"}


def analysed(command: str, options: dict[str, Any]) -> corpus.Ranking | corpus.Concordance:
    inputs = Inputs(options)
    if "stop_words" in options:
        options["stop_words"] = inputs.stop_words(options["stop_words"])
    side = options.pop("paths"), options.pop("input", None)
    if command == "keywords":
        return keywords(inputs, *side, options)
    corpora = inputs.read(side)
    analysis = getattr(corpus, _FUNCTIONS.get(command, command))
    for name in {"node", "near", "versus"} & set(options):
        options[name] = inputs.node(options[name])
    for name in {"first", "second"} & set(options):
        options[name] = inputs.node(*options[name])
    if "versus" in options:
        analysis, options["other"] = corpus.contrast, options.pop("versus")
    elif command == "collocates" and {"unit", "within", "equal_lengths"} & set(options):
        raise ValueError("--unit, --within and --unequal-lengths each need --versus")
    layer = options.pop("forms_by", "word" if options.pop("forms", False) else None)
    found = analysis(*corpora, **options)
    result: corpus.Ranking | corpus.Concordance = found.forms(layer) if layer else found
    return result
