"""The tokens that go with a node: those in its window, or those that are related to it."""

from typing import NamedTuple

import numpy as np

from ...arrays.runs import distinct
from ...core.checks import whole_number
from ..store.contents import Contents
from ..store.ragged import Ints, Mask, ranges
from .matcher import Stretches
from .nodes import Node, occurrences
from .relations import RelatedPairs, Relation, pairs_under

_USUAL_WINDOW = 4


def checked_window(
    left: int | None, right: int | None, relation: Relation | None = None
) -> tuple[int, int]:
    """The two sides of a window, with 4 for a side that is not given. A relation takes neither."""
    if relation is not None and (left is not None or right is not None):
        raise ValueError(
            "a collocate is either in a window or in a relation; give left and right, or "
            "relation, but not both"
        )
    left = _USUAL_WINDOW if left is None else whole_number(left, "left", 0)
    right = _USUAL_WINDOW if right is None else whole_number(right, "right", 0)
    if not left and not right:
        raise ValueError("left and right are both 0, so the windows are empty")
    return left, right


class Surroundings(NamedTuple):
    """The places of the collocates to the left of a node, to its right, and of its own tokens."""

    left: Ints
    right: Ints
    own: Ints


def collocate_places(
    contents: Contents,
    node: Node,
    left: int | None = None,
    right: int | None = None,
    relation: Relation | None = None,
) -> Surroundings:
    """Where the collocates of a node stand, in its window or else under a relation to it.

    Each collocate token is given once. This is what `contrast` compares, and the feature
    `NearNode`, with the same arguments, finds the lines behind its rows.
    """
    window = checked_window(left, right, relation)
    nodes = occurrences(contents, node)
    if relation is None:
        return surroundings(contents, nodes, *window)
    pairs = pairs_under(contents, relation)
    chosen = leading_out(nodes, pairs)
    places, firsts = np.unique(pairs.other[chosen], return_index=True)
    is_before = places < pairs.own[chosen][firsts]
    own = distinct(ranges(nodes.starts, nodes.stops - nodes.starts))
    return Surroundings(places[is_before], places[~is_before], own)


def leading_out(nodes: Stretches, pairs: RelatedPairs) -> Mask:
    """Which pairs lead from a token of an occurrence of the node to a token outside that one."""
    nearest = nodes.starts.searchsorted(pairs.own, "right") - 1
    starts, stops = nodes.where(nearest)
    is_outside = (pairs.other < starts) | (pairs.other >= stops)
    chosen: Mask = (nearest >= 0) & (pairs.own < stops) & is_outside
    return chosen


def windows(contents: Contents, nodes: Stretches, left: int, right: int) -> Stretches:
    """Each node with its window, as far as its sentence goes."""
    bounds, size = contents.sentence_bounds, len(contents.ids)
    sentences = bounds.searchsorted(nodes.starts, "right")
    starts = np.maximum(nodes.starts - min(left, size), bounds[sentences - 1])
    return Stretches(starts, np.minimum(nodes.stops + min(right, size), bounds[sentences]))


def surroundings(contents: Contents, nodes: Stretches, left: int, right: int) -> Surroundings:
    """Each token once, however the windows overlap. It belongs to the nearest node that has it."""
    starts, stops = nodes.starts, np.maximum.accumulate(nodes.stops)
    first, last = windows(contents, Stretches(starts, stops), left, right)
    # What lies between two nodes is shared out at the middle, if both windows reach that far.
    before, after = stops[:-1], np.maximum(starts[1:], stops[:-1])
    reached, covered = np.minimum(last[:-1], after), np.maximum(first[1:], before)
    middle = np.minimum(np.maximum((before + after) // 2, covered), reached)
    last[:-1], first[1:] = middle, np.maximum(middle, covered)
    starts = np.append(starts[0], after)
    return Surroundings(
        ranges(first, starts - first), ranges(stops, last - stops), ranges(starts, stops - starts)
    )


def having_near(
    contents: Contents, nodes: Stretches, others: Stretches, left: int, right: int
) -> Stretches:
    """The nodes that have one of the others in their window."""
    first, last = windows(contents, nodes, left, right)
    stops = np.sort(others.stops)
    before = stops.searchsorted(nodes.starts, "right") > stops.searchsorted(first, "right")
    after = others.starts.searchsorted(last) > others.starts.searchsorted(nodes.stops)
    return nodes.where(before | after)
