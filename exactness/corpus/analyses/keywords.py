"""Which words and phrases mark some documents out from others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from typing_extensions import Unpack

from ...core.measure import BY_NAME, Measure
from ..comparing.lists import Size
from ..comparing.plan import Corpora, Plan, planned
from ..comparing.sides import SIDE_NAMES, Design, Sides
from ..comparing.tables import KeywordTables
from ..counting.table import FeatureTable
from ..documents import Countable, checked_lengths, table_of
from ..finding.features import Feature, RowValues, Words, WordSequence
from ..finding.matcher import Stretches
from ..results.ranking import KeywordRanking
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..store.contents import Contents
from ..store.metadata import grouped

#: Each group is a comparison of its own, so the time grows with their number.
MOST_GROUPS = 5000


def keywords(
    target: Countable,
    reference: Countable | None = None,
    *,
    by: str | None = None,
    unit: str | None = None,
    within: str | None = None,
    equal_lengths: bool = True,
    min_length: int = 1,
    max_length: int = 1,
    fragments: bool = False,
    measure: Measure = "fisher",
    min_count: int | None = None,
    top: int | None = None,
    sizes: tuple[int | None, int | None] | None = None,
    names: tuple[str, str] | None = None,
    **options: Unpack[Options],
) -> KeywordRanking:
    """Rank words or phrases, from the most overused in `target` to the most underused.

    Words come in bursts, so a test on tokens finds keywords between any two sets of documents. A
    word must therefore pass an exact test on the documents too, which :doc:`method` describes.

    Parameters
    ----------
    target, reference
        Each is a `Corpus`, what a reader returns, token lists with one for each document,
        `DocumentCounts`, or a mapping from word to count. A document that both have counts once.
    by
        In place of a reference, a field of the metadata. The ranking then lists what each of its
        groups overuses against all the rest. `top` applies to each, and one correction to all.
    unit
        A field, such as ``"speaker"``. Documents that share its value are pooled into one unit.
        ``"tokens"`` gives the test on tokens alone, which describes just these texts.
        ``"document"`` takes each document for a unit of its own, even if it is a copy of another.
    within
        A field, such as ``"decade"`` or ``"prompt"``. Units are compared only with those that have
        the same value. A document with no value for `by`, `unit` or `within` is left out.
    equal_lengths
        Where one side's documents are longer, thin them to the other's lengths first. Turn it off
        if length is to count as a difference, as it does for a classifier.
    min_length, max_length
        Rank phrases of so many words, up to 20.
    fragments
        Keep the phrases that are mostly a part of something longer, as in `phrases`.
    measure
        As in `collocations`. Here ``"fisher"`` is two-sided, and negative for underuse.
    min_count
        Leave out rows that are rarer in both corpora together. By default a phrase must occur
        twice, and a word once. ``min_documents`` also applies to both corpora together.
    top
        Keep only this many rows.
    sizes
        The true totals of the two corpora, where their counts list only some of the words. Give
        None for one whose counts are whole.
    names
        What to call the two sides in the notes and the picture.
    options
        The `Options`: ``stop_words``, ``min_documents``, ``predicate``, ``extra``,
        ``alternative``, ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    KeywordRanking
        Its first note says what the comparison assumed. The columns are:

        - ``group``, with `by`; and ``word``, or else ``phrase`` and ``length``.
        - ``count`` and ``reference_count``: the occurrences on each side.
        - ``documents`` and ``reference_documents``: how many have it, on a side with several.
        - ``expected``: the target's count if the two sides were alike.
        - ``score``: the measure, which by default is -log10 of the p-value.
        - ``pvalue``: the larger of ``token_pvalue`` and ``document_pvalue``. The last is 1 if the
          documents point the other way. A correction adds ``adjusted_pvalue``.
        - ``log_ratio``, or the columns that ``extra`` names. ``dp`` is over the target alone.

        A row's table is that of `Table.from_corpora`. With `within`, its two sizes are weighted by
        the strata in which the word occurs, and so is ``log_ratio``; ``per_million`` never is.

    See Also
    --------
    contrast : The same comparison between the collocates of two words.

    Examples
    --------
    >>> oil = [["oil", "oil", "the", f"well {n}"] for n in range(6)]
    >>> tea = [["tea", "tea", "the", f"cup {n}"] for n in range(6)]
    >>> ranking = keywords(oil, tea, alpha=0.05)
    >>> [(row.words, round(row.score, 1)) for row in ranking]
    [(('oil',), 2.7), (('tea',), -2.7)]
    >>> ranking.notes[0].split("; ")[0]
    'Compared the target with the reference as 6 against 6 documents'
    """
    request = word_request(measure, 1 if min_count is None else min_count, top, options)
    design = Design.checked(unit, within, equal_lengths, by)
    lengths = checked_lengths(min_length, max_length)
    # The family is the phrases that are counted. A higher min_count filters rows, and leaves it be.
    rarest_phrase = 1 if min_count is not None and request.min_count < 2 else 2
    given = [target] if reference is None else [target, reference]
    _check_sides(len(given), by, request, sizes=sizes, names=names)
    table, parts = table_of(given, lengths[-1], rarest_phrase, rows_are_units=unit != "tokens")
    _check_spelt_alike(parts)
    feature: Feature = WordSequence(table.layer)
    if by is not None:
        sides = Sides.of_groups(table, by)
        if sides.tested > MOST_GROUPS:
            raise ValueError(
                f"{by} has {sides.tested:,} values, and by takes up to {MOST_GROUPS:,}"
            )
        plan, feature = planned(sides, design, None, rarest_phrase), _InGroup(table.layer, by)
    else:
        known = list(map(Size.of, given, parts, sizes or (None, None), SIDE_NAMES))
        sides = Sides.of_two(table, len(parts[0].lengths), names)
        plan = planned(sides, design, Corpora(parts, known), rarest_phrase)
    return keyword_ranking(plan, request, feature, lengths, fragments)


def _check_spelt_alike(parts: Sequence[FeatureTable]) -> None:
    """If only one corpus were in lower case, say, every word with a capital would be a keyword."""
    known = [(x, part.layer) for part in parts if (x := part.vocabulary.text_options)]
    split_by_us = [x for x, layer in known if not layer and not x.get("is_tokenized")]
    for option in "lowercase", "hyphens", "symbols":
        readings = [x for x, _ in known] if option == "lowercase" else split_by_us
        if len({x[option] for x in readings}) > 1:
            raise ValueError(f"the two corpora were read with different {option}=; read them alike")


def _check_sides(
    corpora: int, by: str | None, request: Request, **pairs: Sequence[object] | None
) -> None:
    if (corpora == 2) == (by is not None):
        raise ValueError("give either a reference, or by= with a field that groups the documents")
    if by is not None and request.alternative not in (None, "greater"):
        raise ValueError('by lists what each group overuses, so its alternative is "greater"')
    for name, pair in pairs.items():
        if pair is not None and by is not None:
            raise ValueError(f"{name} are for a target and a reference, so they cannot go with by")
        if pair is not None and (isinstance(pair, str) or len(pair) != 2):
            raise ValueError(f"{name} are two values, for a target and a reference: {pair!r}")


def word_request(measure: Measure, min_count: int, top: int | None, options: Options) -> Request:
    """Check the options of a ranking whose rows are single words or phrases."""
    request = Request.checked(measure, min_count, top, options)
    if request.fixed:
        raise ValueError("first and second are for pairs; choose single words with predicate")
    return request


def keyword_ranking(
    plan: Plan,
    request: Request,
    feature: Feature,
    lengths: range = range(1, 2),
    fragments: bool = False,
) -> KeywordRanking:
    if plan.test:  # the evidence of the documents is shown beside any measure
        request = request._replace(tested_by=request.tested_by or BY_NAME["fisher"])
    tables = KeywordTables(plan, request, feature, lengths, fragments)
    ranking = KeywordRanking(ranked(tables, request))
    ranking.unit, ranking.notes = plan.unit, tuple(plan.notes)
    ranking.sides = tuple(map(str, plan.sides.labels))
    if request.tested_by and plan.sides.taking_part.any() and not tables.can_any_pass(request):
        is_strict = request.correction in ("holm", "bonferroni")
        ranking.notes += (
            "These are too few for any word to pass a test on documents"
            + (' with this correction, though many together may pass "bh"' if is_strict else "")
            + '. unit="tokens" (--unit tokens) tests the tokens alone, which describes these texts '
            "but not the kinds of text that they stand for.",
        )
    return ranking


@dataclass(frozen=True)
class _InGroup(WordSequence):
    """A word or phrase in the documents of the row's own group, if the corpus knows the groups."""

    field: str

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        found, documents = super().find(contents, words, row), contents.documents
        columns = dict(documents.metadata or {})
        if self.field == "document":
            names = map(documents.name, range(len(documents.starts) - 1))
            columns.setdefault("document", tuple(names))
        if self.field not in columns:
            return found
        numbers = grouped([*columns[self.field], row["group"]], self.field).numbers
        is_own = numbers[documents.of_tokens(found.starts)] == numbers[-1]
        return found.where(np.flatnonzero(is_own))
