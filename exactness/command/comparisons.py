"""The subcommand `keywords`: its options, and how it comes by its two sides."""

from __future__ import annotations

from argparse import ArgumentParser
from os.path import basename, normpath
from typing import TYPE_CHECKING, Any

from .input_options import add_reference_input

if TYPE_CHECKING:
    from ..corpus import KeywordRanking
    from .inputs import Inputs


def add_sides(parser: ArgumentParser) -> None:
    add = parser.add_argument
    text = "the reference, unless it is the second of two paths"
    add("--reference", action="extend", nargs="+", metavar="PATH", help=text)
    add_reference_input(parser)
    text = "compare these documents of one corpus with the rest"
    add("--target", action="append", metavar="FIELD=VALUE", help=text)
    add("--by", metavar="FIELD", help="compare each group of one corpus with the rest")
    text = "the true totals of two partial lists, or - for a side that is whole"
    add("--sizes", type=size, nargs=2, metavar="N", help=text)
    add("--names", nargs=2, metavar="NAME", help="what to call the two sides")


def size(text: str) -> int | None:
    return None if text == "-" else int(text)


def add_design(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("comparing").add_argument
    text = "pool the documents that share this field's value; 'tokens' tests the tokens alone"
    add("--unit", metavar="FIELD", help=text)
    add("--within", metavar="FIELD", help="compare only documents that share this field's value")
    text = "let length count as a difference, and do not thin the longer documents"
    add("--unequal-lengths", action="store_false", dest="equal_lengths", help=text)


def keywords(
    inputs: Inputs, paths: list[str], kind: str | None, options: dict[str, Any]
) -> KeywordRanking:
    from .. import corpus  # the parser must load without the extra

    if "target" in options or "by" in options:
        if len({"target", "by"} & set(options)) > 1 or any(
            x.startswith("reference") for x in options
        ):
            raise ValueError(
                "--target and --by each split one corpus, so give just one of them and no "
                "reference; --select chooses the documents that take part"
            )
        (whole,) = inputs.read((paths, kind))
        return corpus.keywords(whole, **options) if "by" in options else _split(whole, options)
    if "reference" not in options and len(paths) != 2:
        raise ValueError(
            "give a target and a reference: two paths, any with --reference, or one corpus with "
            "--target FIELD=VALUE or --by FIELD"
        )
    reference = options.pop("reference", None) or [paths.pop()]
    names = [basename(normpath(side[0])) for side in (paths, reference) if len(side) == 1]
    if len(set(names) - {"-", "."}) == 2 and not inputs.has_selection:
        options.setdefault("names", names)
    corpora = inputs.read((paths, kind), (reference, options.pop("reference_input", None)))
    return corpus.keywords(*corpora, **options)


def _split(sentences: Any, options: dict[str, Any]) -> KeywordRanking:
    """Compare the documents that --target chooses with the others that have those fields."""
    import numpy as np

    from .. import corpus
    from ..corpus.comparing.plan import left_out
    from ..corpus.store.metadata import grouped, matching
    from .inputs import conditions, held

    whole, wanted = held(sentences), conditions(options.pop("target"))
    fields = {"document": whole.documents, **whole.metadata}
    chosen = np.all([matching(fields, field, values) for field, values in wanted.items()], axis=0)
    is_known = np.all([grouped(fields[field], field).numbers >= 0 for field in wanted], axis=0)
    name = ", ".join(f"{field} {' or '.join(values)}" for field, values in wanted.items())
    options.setdefault("names", (name, "the rest"))
    ranking = corpus.keywords(whole.select(chosen), whole.select(is_known & ~chosen), **options)
    if unknown := int(np.count_nonzero(~is_known & ~chosen)):
        line, *others = ranking.notes
        clause = left_out(unknown, f"with no {' or '.join(wanted)}")
        ranking.notes = (f"{line.removesuffix('.')}; {clause}.", *others)
    return ranking
