"""Numerical kernels. They know numbers only: nothing of tables as objects, words or NumPy.

A 2x2 table is written ``[[a, b], [c, d]]`` throughout, and ``det`` is ``a*d - b*c``.
A function whose first argument is ``ops`` takes its primitives from that `Arithmetic`, and so
serves floats, arrays and mpmath alike.
"""
