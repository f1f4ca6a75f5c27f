"""The one error that the kernels raise."""


class TooMuchWorkError(ValueError):
    """Fisher's exact test on an I x J table would pass the limit of work."""
