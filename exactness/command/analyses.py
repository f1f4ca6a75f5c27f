"""The subcommands that work on a corpus."""

from collections.abc import Callable
from functools import partial, reduce
from operator import and_
from typing import Any

from .. import corpus
from ..corpus.store.metadata import matching
from .inputs import Inputs, conditions, held
from .node_commands import NODE_COMMANDS, ask_about_node

_ANALYSES: dict[str, Callable[..., corpus.Ranking | corpus.Concordance]] = {
    "phrases": corpus.phrases,
    "collocations": corpus.collocations,
    "keywords": corpus.keywords,
    **{name: partial(ask_about_node, name) for name in NODE_COMMANDS},
}


def analysed(command: str, options: dict[str, Any]) -> corpus.Ranking | corpus.Concordance:
    inputs, analysis = Inputs(options), _ANALYSES[command]
    if "stop_words" in options:
        options["stop_words"] = inputs.stop_words(options["stop_words"])
    side = options.pop("paths"), options.pop("input", None)
    corpora = _two_corpora(inputs, side, options) if command == "keywords" else inputs.read(side)
    for name in {"node", "near", "versus"} & set(options):
        options[name] = inputs.node(options[name])
    for name in {"first", "second"} & set(options):
        options[name] = inputs.node(*options[name])
    if "versus" in options:
        if "relation" in options:
            raise ValueError("--versus compares windows, so it takes no --relation")
        analysis, options["other"] = corpus.contrast, options.pop("versus")
    elif command == "collocates" and "unit" in options:
        raise ValueError("--unit needs --versus")
    return analysis(*corpora, **options)


def _two_corpora(
    inputs: Inputs, side: tuple[list[str], str | None], options: dict[str, Any]
) -> list[Any]:
    paths = side[0]
    if "target" in options:
        if "reference" in options or "reference_input" in options:
            raise ValueError("--target splits one corpus; with --reference, use --select")
        whole = held(*inputs.read(side))
        fields = {"document": whole.documents, **whole.metadata}
        wanted = conditions(options.pop("target")).items()
        chosen = reduce(and_, (matching(fields, field, values) for field, values in wanted))
        return [whole.select(chosen), whole.select(~chosen)]
    if "reference" not in options and len(paths) != 2:
        raise ValueError(
            "give a target and a reference: two paths, any with --reference, or one corpus with "
            "--target FIELD=VALUE"
        )
    reference = options.pop("reference", None) or [paths.pop()]
    return inputs.read(side, (reference, options.pop("reference_input", None)))
