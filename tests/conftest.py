import gc
import re
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings

import exactness

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("hunt", deadline=None, database=None, max_examples=5000)
settings.load_profile("quick")


_BLOCK_SIZE = re.compile(r"\w+_AT_A_TIME|FIRST_BLOCK|LARGEST_BLOCK|BLOCK")


def pytest_addoption(parser):
    parser.addoption("--tiny-blocks", action="store_true", help="make every block size tiny")


def pytest_configure(config):
    if config.getoption("--tiny-blocks"):
        _shrink(patch := pytest.MonkeyPatch())
        patch.setenv("EXACTNESS_WORKERS", "1")  # test_blocks.py has tiny blocks on threads


def pytest_collection_modifyitems(config, items):
    gc.freeze()  # or every collection would go through all that has been imported
    if config.getoption("--tiny-blocks"):
        items[:] = [
            x for x in items if "shared" not in x.fixturenames and "large" not in x.keywords
        ]


def _shrink(patch):
    root = Path(exactness.__file__).parent
    for path in [*root.glob("corpus/*/[a-z]*.py"), *root.glob("arrays/ranks/[a-z]*.py")]:
        module = import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
        for name in filter(_BLOCK_SIZE.fullmatch, dir(module)):
            patch.setattr(module, name, min(getattr(module, name), 4 if "PAGES" in name else 256))


@pytest.fixture
def shrink_blocks(monkeypatch):
    """A function that makes every block size tiny, so that small texts take many blocks."""
    return lambda: _shrink(monkeypatch)


@pytest.fixture
def shared():
    """Other people's corpora and results, which lie beside the checkout or nowhere."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("needs ../shared")
    return folder
