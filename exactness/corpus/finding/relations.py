"""Heads and their dependents in a parsed corpus."""

from collections.abc import Iterable

import numpy as np

from ..store.contents import Contents
from ..store.ragged import Ints
from .nodes import Stretches

#: One relation, such as ``"obj"``, or several.
Relation = str | Iterable[str]
#: The ending of a relation that is seen from the dependent, as in ``"obj_of"``.
INVERSE = "_of"


def related_places(contents: Contents, relation: Relation | None) -> tuple[Ints, Ints]:
    """The places of each head and its dependent, under these relations or under any."""
    if contents.syntax is None:
        raise ValueError("relations need a parsed corpus, from read_conllu or from spaCy")
    (names, ids), to_head = contents.syntax
    related = to_head != 0
    if relation is not None:
        wanted = {relation} if isinstance(relation, str) else set(relation)
        if missing := wanted.difference(names):
            known = ", ".join(sorted(map(str, names))) or "none"
            raise ValueError(f"the corpus has no relation {missing.pop()!r}; it has {known}")
        related &= names.where(wanted.__contains__)[ids]
    dependents = np.flatnonzero(related)
    return dependents + to_head[dependents], dependents


def related_stretches(
    contents: Contents, relation: Relation, heads: Ints, dependents: Ints
) -> Stretches:
    """From each of these heads to its dependent, where that is one of these words."""
    places = np.array(related_places(contents, relation))
    head_ids, dependent_ids = contents.ids[places]
    places = places[:, np.isin(head_ids, heads) & np.isin(dependent_ids, dependents)]
    return Stretches.in_order([Stretches(places.min(0), places.max(0) + 1)])
