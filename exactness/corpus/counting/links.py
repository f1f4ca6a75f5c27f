"""Which two tokens make a pair: those within a window, or a head and its dependent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ..background import in_background
from ..finding.relations import Relation, related_places
from ..store.batch import END, Batch, Source
from ..store.contents import Contents
from ..store.ragged import Ints, packed, ranges, sums_by, unpacked
from ..store.vocabulary import Vocabulary
from .shards import over_shards
from .table import shared_vocabulary
from .tally import Counted, Tally, merged

#: The work grows with the window, up to the square of a sentence's length.
WIDEST_WINDOW = 1000
_PAIRS_AT_A_TIME = 1 << 18
# Reading goes on for so many batches while the tally merges.
_AHEAD = 8

#: The two words of each pair, and its document if that is wanted.
Links = tuple[Ints, Ints, Ints | None]


@dataclass(frozen=True, eq=False)
class CountedPairs:
    vocabulary: Vocabulary
    counted: Counted
    #: The size of the text that the pairs are from, or None if they came ready-made.
    tokens: int | None = None

    def __len__(self) -> int:
        return len(self.counted.keys)

    @cached_property
    def margins(self) -> tuple[Ints, Ints]:
        """For each word, the pairs that have it first, and those that have it second."""
        counts, size = self.counted.counts, len(self.vocabulary)
        first, second = (sums_by(ids, counts, size) for ids in unpacked(self.counted.keys))
        return first, second

    @staticmethod
    def sum_of(parts: Sequence[CountedPairs]) -> CountedPairs:
        """They keep their numbers of documents if all have them. No document is in two parts."""
        vocabulary, numbers = shared_vocabulary([part.vocabulary for part in parts])
        tally = [parts[0].counted]  # whose words keep their numbers
        for part, new in zip(parts[1:], numbers[1:]):
            first, second = (new.take(ids) for ids in unpacked(part.counted.keys))
            tally.append(part.counted._replace(keys=packed(first, second)))
        sizes = [part.tokens for part in parts if len(part) or part.tokens]
        tokens = None if None in sizes else sum(filter(None, sizes))
        return CountedPairs(vocabulary, merged(tally), tokens)


def counted_in_windows(source: Source, window: int, by_document: bool) -> CountedPairs:
    def count(part: Source) -> CountedPairs:
        tally = Tally(by_document)

        def add(batch: Batch) -> int:
            for links in window_links([batch], window, by_document):
                tally.add(*links)
            return len(batch.ids)

        # Token lists keep the interpreter busy, so a second thread would only wait for it.
        each = partial(in_background, ahead=_AHEAD) if part.is_read_in_arrays else map
        tokens = sum(each(add, part.batches()))
        return _counted(part, tally, tokens, is_a_shard=part is not source)

    return over_shards(source, count, CountedPairs.sum_of)


def counted_in_relation(contents: Contents, relation: Relation) -> CountedPairs:
    tally = Tally(by_document=True)
    tally.add(*next(relation_links(contents, relation)))
    return _counted(contents, tally, len(contents.ids))


def _counted(source: Source, tally: Tally, tokens: int, is_a_shard: bool = False) -> CountedPairs:
    keys, counts, documents = tally.counted()
    counted = Counted(keys, counts, documents if source.has_documents or is_a_shard else None)
    return CountedPairs(source.vocabulary, counted, tokens)


def window_links(batches: Iterable[Batch], window: int, by_document: bool) -> Iterator[Links]:
    for batch in batches:
        ids, documents = batch.ids, batch.documents() if by_document else None
        for first, second in places_in_windows(batch, window):
            yield (
                ids.take(first),
                ids.take(second),
                None if documents is None else documents.take(first),
            )


def places_in_windows(batch: Batch, window: int) -> Iterator[tuple[Ints, Ints]]:
    """The two places of each pair at a distance up to `window`, in the order of the first."""
    if window == 1:
        first = np.flatnonzero(batch.gaps != END)
        yield first, first + 1
        return
    bounds = batch.sentence_bounds()
    lengths = np.diff(bounds)
    widest = min(window, int(lengths.max(initial=1)) - 1)
    if widest > WIDEST_WINDOW:
        raise ValueError(
            f"the window spans {widest:,} tokens of one sentence, above the limit of "
            f"{WIDEST_WINDOW:,}"
        )
    places = np.arange(len(batch.ids))
    reach = np.minimum(bounds[1:].repeat(lengths) - 1 - places, widest)
    step = _PAIRS_AT_A_TIME // max(widest, 1) or 1
    for i, j in pairwise([*range(0, len(places), step), len(places)]):
        yield places[i:j].repeat(reach[i:j]), ranges(places[i:j] + 1, reach[i:j])


def relation_links(contents: Contents, relation: Relation) -> Iterator[Links]:
    heads, dependents = related_places(contents, relation)
    yield contents.ids[heads], contents.ids[dependents], contents.documents.of_tokens(heads)
