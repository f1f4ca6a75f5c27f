"""The exact rank test: Fisher's test, with ranks in place of yes and no.

For each word, the N units of a stratum are put in order of its rate. The unit in place i, from 0,
scores ceil(K (N - i) / N), and a unit without the word scores 0. The statistic is the target's
total, and its p-value is the share of all ways to deal the units that give as extreme a total.

- `totals`: from counts to each word's total.
- `deals`: what a total's null distribution depends on, which is only four numbers in each stratum.
- `outcomes`: that distribution in full, where the stratum is small or the word is rare.
- `spectra`: its Fourier transform, where it is not.
- `inversion`: the tails of a total over any strata, from those transforms.
- `null`: the choice among these ways to a p-value.
- `family`: corrections that know how small each word's p-value could have been.
- `public`: `rank_test`, which checks what a user gives.
"""
