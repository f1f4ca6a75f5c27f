"""The subcommands that work on a corpus."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from .. import corpus
from .comparisons import keywords
from .inputs import Inputs
from .node_commands import NODE_COMMANDS, ask_about_node

_FUNCTIONS = {"phrases": "phrases", "collocations": "collocations", "words": "word_list"}


def analysed(command: str, options: dict[str, Any]) -> corpus.Ranking | corpus.Concordance:
    inputs = Inputs(options)
    if "stop_words" in options:
        options["stop_words"] = inputs.stop_words(options["stop_words"])
    side = options.pop("paths"), options.pop("input", None)
    if command == "keywords":
        return keywords(inputs, *side, options)
    corpora = inputs.read(side)
    analysis: Callable[..., corpus.Ranking | corpus.Concordance] = (
        partial(ask_about_node, command)
        if command in NODE_COMMANDS
        else getattr(corpus, _FUNCTIONS[command])
    )
    for name in {"node", "near", "versus"} & set(options):
        options[name] = inputs.node(options[name])
    for name in {"first", "second"} & set(options):
        options[name] = inputs.node(*options[name])
    if "versus" in options:
        analysis, options["other"] = corpus.contrast, options.pop("versus")
    elif command == "collocates" and {"unit", "within", "equal_lengths"} & set(options):
        raise ValueError("--unit, --within and --unequal-lengths each need --versus")
    return analysis(*corpora, **options)
