"""Scoring the terms of a document-term matrix against the documents' classes."""

from collections.abc import Collection
from math import inf
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.measure import Definition
from .arithmetic import Floats, Integers
from .evaluation import evaluate_unchecked
from .matrices import SparseMatrix
from .scores import formula_and_length

_SEVERAL_LABELS = (
    "a target with several labels for a document must hold only 0 and 1, a column for each label; "
    "scikit-learn's MultiLabelBinarizer makes one"
)


def feature_scores(
    measure: Definition, matrix: SparseMatrix, classes: ArrayLike
) -> Floats | tuple[Floats, Floats]:
    """Each term's best score over the classes, and its p-value if the measure has a test."""
    from scipy.sparse import csr_array

    present = _presence(csr_array(matrix))
    in_class, sizes, totals = _counts_by_class(present, classes)

    # Most terms share their table with others. Each (total, count in the class) has a slot.
    is_total = np.bincount(totals) > 0
    bounds = np.append(0, (is_total * np.arange(1, len(is_total) + 1)).cumsum())
    slots, firsts = [], bounds[totals]
    for counts in in_class:
        counts += firsts
        slots.append(np.flatnonzero(np.bincount(counts)))
    cells = _cells(bounds, slots, sizes, present.shape[0])

    def best(values: Floats) -> Floats:
        highest, by_slot = np.full(len(totals), np.nan), np.empty(bounds[-1])
        for own, part, counts in zip(
            slots, np.split(values, np.cumsum(list(map(len, slots)))), in_class
        ):
            by_slot[own] = part
            np.fmax(highest, by_slot.take(counts), out=highest)
        return highest

    formula, length = formula_and_length(measure)
    scores, test = best(evaluate_unchecked(formula, cells, length)), measure.test
    if test is None:
        return scores
    if measure.scores_by_pvalue:
        evidence = scores * np.log(10)
    else:
        evidence = best(
            -evaluate_unchecked(lambda ops, a, b, c, d: test(ops, a, b, c, d, "greater"), cells)
        )
    with np.errstate(under="ignore"):
        return scores, np.minimum(np.exp(-evidence) * len(sizes), 1.0)


def _counts_by_class(present: SparseMatrix, classes: Any) -> tuple[Integers, Integers, Integers]:
    """The documents with each term in each class, those in each class, and those with each term."""
    from scipy.sparse import csr_array, issparse

    documents, terms = present.shape
    try:
        labels = classes.toarray() if issparse(classes) else np.asarray(classes)
    except ValueError:  # lists of different lengths
        raise ValueError(_SEVERAL_LABELS) from None
    if labels.ndim not in (1, 2) or len(labels) != documents:
        raise ValueError(
            f"there must be one class, or one row of 0s and 1s, for each of the {documents:,} "
            f"documents, but the target has the shape {labels.shape}"
        )
    if labels.size > documents:
        if not np.isin(labels, (0, 1)).all():
            raise ValueError(_SEVERAL_LABELS)
        members = csr_array((labels.T == 1).astype(np.int64))
        totals = np.bincount(present.indices, minlength=terms)
        return (members @ present).toarray(), np.diff(members.indptr).astype(np.int64), totals
    _check_classes(labels)
    _, labels, sizes = np.unique(labels.ravel(), return_inverse=True, return_counts=True)
    keys = (labels * terms).repeat(np.diff(present.indptr))
    keys += present.indices
    in_class = np.bincount(keys, minlength=len(sizes) * terms).reshape(len(sizes), terms)
    return in_class, sizes, np.sum(in_class, axis=0)


def _check_classes(labels: NDArray[Any]) -> None:
    # NumPy spells out a NaN among strings, and leaves room for 32 characters when it does.
    if labels.dtype.kind == "U" and labels.itemsize >= 32 * 4 and (labels == "nan").any():
        raise ValueError(
            "every document needs a class, but the target holds nan; if that is the name of a "
            "class, pass numpy.array(target, dtype=object)"
        )
    for label in labels.ravel().tolist() if labels.dtype.kind in "fO" else ():
        if isinstance(label, str | bytes | np.bool_):
            continue
        if isinstance(label, Collection):
            raise ValueError(_SEVERAL_LABELS)
        if not isinstance(label, Real) or label != label or label in (inf, -inf):
            raise ValueError(f"every document needs a class, but the target holds {label!r}")
        if label % 1:
            raise ValueError(
                f"the target is continuous (it holds {label}), but the scorer compares classes; "
                "cut it into classes first, or use scikit-learn's f_regression"
            )


def _presence(matrix: SparseMatrix) -> SparseMatrix:
    """One entry for each term that a document has."""
    if not (matrix.data >= 0).all():
        raise ValueError("a document-term matrix cannot hold a negative value or NaN")
    present = type(matrix)(
        (matrix.data > 0, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape
    )
    present.sum_duplicates()
    present.eliminate_zeros()
    return present


def _cells(bounds: Any, slots: list[Any], sizes: Integers, documents: int) -> list[Integers]:
    """The table in each class's slots, with the class as its first row."""
    every = np.concatenate(slots)
    totals = bounds.searchsorted(every, "right") - 1
    a, size = every - bounds[totals], sizes.repeat(list(map(len, slots)))
    return [a, size - a, totals - a, documents - size - totals + a]
