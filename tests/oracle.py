"""The definitions, computed slowly and plainly. Nothing here comes from the package."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, factorial, perm, prod

import mpmath

mp = mpmath.MPContext()
mp.dps = 300


def log(x):
    """Of a Fraction, also next to 1."""
    if x > 0.5:
        return mp.log1p(mp.mpf(x.numerator - x.denominator) / x.denominator)
    return mp.log(mp.mpf(x.numerator) / x.denominator)


def weights(table):
    """The number of arrangements that give each n11. The shortest margin sets the cost."""
    (a, b), (c, d) = table
    if min(a + b, a + c) > min(c + d, b + d):
        return {n + a - d: w for n, w in weights([[d, c], [b, a]]).items()}
    draws, marked = sorted((a + b, a + c))
    others = a + b + c + d - marked
    support = range(max(0, draws - others), draws + 1)
    return {n: comb(marked, n) * comb(others, draws - n) for n in support}


def probability(table):
    ways = weights(table)
    return Fraction(ways[table[0][0]], sum(ways.values()))


def pvalue(table, alternative="two-sided", midp=False):
    ways, n11 = weights(table), table[0][0]
    if len(ways) == 1:
        return Fraction(1)
    order = {"less": lambda n: n, "greater": lambda n: -n, "two-sided": ways.get}[alternative]
    beyond = sum(w for n, w in ways.items() if order(n) < order(n11))
    tied = sum(w for n, w in ways.items() if order(n) == order(n11))
    return (beyond + Fraction(tied, 2 if midp else 1)) / sum(ways.values())


def summed_log_pvalues(table):
    """By alternative, for a table of any size with a sigma up to some thousands and no near tie."""
    (a, b), (c, d) = table
    if a * d < b * c:
        mirror = summed_log_pvalues([[b, a], [d, c]])
        return mirror | {"less": mirror["greater"], "greater": mirror["less"]}

    def log_p(t):
        above = a + b, c + d, a + c, b + d
        below = a + t, b - t, c - t, d + t, a + b + c + d
        return sum(mp.loggamma(n + 1) for n in above) - sum(mp.loggamma(n + 1) for n in below)

    def beyond(a, b, c, d):
        term, total = 1 << 600, 0
        while term > total >> 120:
            a, d, term, b, c = a + 1, d + 1, term * b * c // ((a + 1) * (d + 1)), b - 1, c - 1
            total += term
        return mp.ldexp(total, -600)

    observed, rest = log_p(0), beyond(a, b, c, d)
    low, high = 0, min(a, d) + 1
    while high - low > 1:
        steps = (low + high) // 2
        low, high = (steps, high) if log_p(-steps) > observed + 1e-150 else (low, steps)
    far = 0
    if high <= min(a, d):
        far = mp.exp(log_p(-high)) * (1 + beyond(b + high, a - high, d - high, c + high))
    near = mp.exp(observed) * (1 + rest)
    return {
        "greater": mp.log(near),
        "less": mp.log1p(-mp.exp(observed) * rest),
        "two-sided": mp.log(near + far),
    }


def observed_and_expected(table):
    total = sum(map(sum, table))
    columns = [sum(column) for column in zip(*table)]
    return [
        (n, Fraction(sum(row) * column, total))
        for row in table
        for n, column in zip(row, columns)
        if sum(row) and column
    ]


def g2(table):
    return 2 * sum(n * log(n / m) for n, m in observed_and_expected(table) if n)


def x2(table):
    return sum((n - m) ** 2 / m for n, m in observed_and_expected(table))


def tables_like(table):
    """Every table with the same margins, and its probability."""
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table)]
    scale = Fraction(prod(map(factorial, rows + columns)), factorial(sum(rows)))

    def fill(rows, left):
        if len(rows) == 1:
            yield [left]
            return
        for start in product(*(range(min(n, rows[0]) + 1) for n in left[:-1])):
            if 0 <= rows[0] - sum(start) <= left[-1]:
                row = [*start, rows[0] - sum(start)]
                for rest in fill(rows[1:], [n - x for n, x in zip(left, row)]):
                    yield [row, *rest]

    for other in fill(rows, columns):
        yield other, scale / prod(factorial(n) for row in other for n in row)


def conditional_pvalue(table, statistic=None):
    """The probability of the tables as extreme: no more probable, or with as large a statistic."""
    others = list(tables_like(table))
    if statistic:
        least = statistic(table) - Fraction(1, 10**100)
        return sum(p for other, p in others if statistic(other) >= least)
    observed = next(p for other, p in others if other == table)
    return sum(p for _, p in others if p <= observed)


def stratified_pvalues(tables):
    """By alternative, from the number of arrangements that give each sum of n11."""
    ways = {0: 1}
    for table in tables:
        before, ways = ways, Counter()
        for (n, w), (total, v) in product(weights(table).items(), before.items()):
            ways[total + n] += v * w
    observed = sum(table[0][0] for table in tables)
    counted = {
        "less": (w for total, w in ways.items() if total <= observed),
        "greater": (w for total, w in ways.items() if total >= observed),
        "two-sided": (w for w in ways.values() if w <= ways[observed]),
    }
    return {name: Fraction(sum(own), sum(ways.values())) for name, own in counted.items()}


def bursty_pvalue(counts, size):
    """For a word's counts in documents of one size, as a sum over the partitions of its total."""

    def partitions(total, largest, parts):
        if not total:
            yield ()
        for first in range(min(total, largest), 0, -1) if parts else ():
            yield from ((first, *rest) for rest in partitions(total - first, first, parts - 1))

    ways, documents = [comb(size, n) for n in range(sum(counts) + 1)], len(counts)
    observed, counted = prod(ways[n] for n in counts), 0
    for parts in partitions(sum(counts), size, documents):
        if (weight := prod(ways[n] for n in parts)) <= observed:
            orders = perm(documents, len(parts)) // prod(map(factorial, Counter(parts).values()))
            counted += weight * orders
    return Fraction(counted, comb(size * documents, sum(counts)))
