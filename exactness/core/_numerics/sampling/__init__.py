"""Estimating an exact p-value from random tables with the observed margins.

- `tables`: filling a batch of tables, a cell at a time.
- `extreme`: which of them are at least as extreme as the observed one.
- `plain`: cells drawn as chance would draw them.
- `tilted`: tables drawn further out, with the help of `curves` and `resampling`.
- `importance`: a small p-value from those, by their weights.
- `bounds`: what can be said of it if the weights do not settle.
"""
