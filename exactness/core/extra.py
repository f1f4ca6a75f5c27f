"""The check that the two outer layers make before importing what they need."""

from importlib.util import find_spec


def require_corpus_extra(layer: str, *packages: str) -> None:
    missing = [name for name in packages if find_spec(name) is None]
    if missing:
        raise ImportError(
            f"{layer} needs {', '.join(missing)}. Install the extra 'corpus': in a clone of "
            'exactness, run pip install ".[corpus]", or from anywhere, '
            'pip install "exactness[corpus] @ git+URL" with the URL of its repository'
        )
