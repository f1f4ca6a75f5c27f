"""Heads and their dependents in a parsed corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..store.contents import Contents, Syntax
from ..store.ragged import Ints, Mask, joined, joined_columns, run_bounds
from ..store.vocabulary import VocabularyBuilder

#: One relation, such as ``"obj"``, or several.
Relation = str | Iterable[str]
#: The ending of a relation that is seen from the dependent, as in ``"obj_of"``.
INVERSE = "_of"


class RelatedPairs(NamedTuple):
    """Pairs of tokens, each with the number of its relation among the `names`."""

    own: Ints  # the place of the head, or under an inverse relation that of the dependent
    other: Ints
    kinds: Ints
    names: list[str]


def relation_names(relation: Relation) -> tuple[str, ...]:
    """The names in one relation or several, each once and in order."""
    return (relation,) if isinstance(relation, str) else tuple(sorted(set(relation)))


def related_places(contents: Contents, relation: Relation) -> tuple[Ints, Ints]:
    """The places of each head and of its dependent, under any of these relations.

    A relation includes its subtypes, so ``"nsubj"`` finds ``nsubj:pass`` too. A preposition may
    stand for the subtype, as in ``"obl:into"``.
    """
    syntax = _syntax(contents)
    heads = np.arange(len(syntax.to_head)) + syntax.to_head
    related = np.zeros(len(heads), bool)
    for name in relation_names(relation):
        if any(_is_under(label, name) for label in syntax.relations.vocabulary):
            related |= _under(syntax, name)
            continue
        pairs = _with_prepositions(contents)
        if name not in pairs.names:
            known = ", ".join(sorted(map(str, syntax.relations.vocabulary))) or "none"
            raise ValueError(f"the corpus has no relation {name!r}; it has {known}")
        chosen = pairs.kinds == pairs.names.index(name)
        related[pairs.other[chosen]], heads[pairs.other[chosen]] = True, pairs.own[chosen]
    dependents = np.flatnonzero(related)
    return heads[dependents], dependents


def pairs_under(contents: Contents, relation: Relation) -> RelatedPairs:
    """The pairs under each of these relations, any of which may be an inverse one."""
    names = relation_names(relation)
    pairs = [
        related_places(contents, name.removesuffix(INVERSE))[:: -1 if name.endswith(INVERSE) else 1]
        for name in names
    ]
    own, other = joined_columns(pairs, 2)
    kinds = np.arange(len(names)).repeat(np.array([len(x) for x, _ in pairs], np.intp))
    return RelatedPairs(own, other, kinds, list(names))


def sketch_pairs(contents: Contents) -> RelatedPairs:
    """Every pair but those of punctuation, seen from both ends.

    A pair that a preposition links goes under that preposition, and any other under its relation
    without the subtype.
    """
    syntax, linked = _syntax(contents), _with_prepositions(contents)
    labels, ids = syntax.relations
    is_plain = (syntax.to_head != 0) & ~_under(syntax, "punct")
    is_plain[linked.other] = False
    plain, numbering = np.flatnonzero(is_plain), VocabularyBuilder()
    plain_kinds = numbering.ids_of([str(x).partition(":")[0] for x in labels])[ids[plain]]
    kinds = joined([plain_kinds, numbering.ids_of(linked.names)[linked.kinds]])
    heads = joined([plain + syntax.to_head[plain], linked.own])
    dependents, names = joined([plain, linked.other]), list(map(str, numbering.build()))
    return RelatedPairs(
        joined([heads, dependents]),
        joined([dependents, heads]),
        joined([kinds, kinds + len(names)]),
        names + [name + INVERSE for name in names],
    )


def counts_in_any_relation(contents: Contents) -> Ints:
    """For each word, the pairs that it is in as head or as dependent, apart from punctuation's."""
    syntax = _syntax(contents)
    dependents = np.flatnonzero((syntax.to_head != 0) & ~_under(syntax, "punct"))
    places = joined([dependents, dependents + syntax.to_head[dependents]])
    return np.bincount(contents.ids[places], minlength=len(contents.words))


def _syntax(contents: Contents) -> Syntax:
    if contents.syntax is None:
        raise ValueError("relations need a parsed corpus, from read_conllu or from spaCy")
    return contents.syntax


def _is_under(label: object, name: str) -> bool:
    return f"{label}:".startswith(f"{name}:")


def _under(syntax: Syntax, *names: str) -> Mask:
    """Which tokens depend on a head by one of these relations, or by a subtype of one."""
    labels, ids = syntax.relations
    wanted = labels.where(lambda label: any(_is_under(label, name) for name in names))
    found: Mask = wanted[ids] & (syntax.to_head != 0)
    return found


def _with_prepositions(contents: Contents) -> RelatedPairs:
    """The pairs that a preposition links, such as *take* and *account* under ``obl:into``.

    In Universal Dependencies the preposition depends on the noun, as its ``case``. In spaCy's
    English models it stands between the two, and the noun is its ``pobj``.
    """
    syntax = _syntax(contents)
    heads = np.arange(len(syntax.to_head)) + syntax.to_head
    is_case, is_object = _under(syntax, "case"), _under(syntax, "pobj")
    is_case &= (_under(syntax, "obl", "nmod") & ~_under(syntax, "nmod:poss"))[heads]
    cases, objects = np.flatnonzero(is_case), np.flatnonzero(is_object)
    objects = objects[syntax.to_head[heads[objects]] != 0]
    further = np.flatnonzero(_under(syntax, "fixed") & is_case[heads])  # the "of" of "because of"
    markers = joined([cases, further, heads[objects]])
    nouns = joined([heads[cases], heads[heads[further]], objects])
    order = np.lexsort((markers, nouns))
    markers, bounds = markers[order], run_bounds(nouns[order])
    nouns = nouns[order][bounds[:-1]]
    attached = np.where(is_object[nouns], heads[nouns], nouns)

    vocabulary, ids = contents.layers.get("lemma") or contents.layers["word"]
    words = vocabulary.words_of(ids[markers])
    labels = syntax.relations.vocabulary.words_of(syntax.relations.ids[attached])
    numbering = VocabularyBuilder()
    kinds = numbering.ids_of(
        [
            f"{str(label).partition(':')[0]}:{' '.join(map(str, words[i:j])).lower()}"
            for label, i, j in zip(labels, bounds.tolist(), bounds[1:].tolist())
        ]
    )
    return RelatedPairs(heads[attached], nouns, kinds, list(map(str, numbering.build())))
