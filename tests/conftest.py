from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("hunt", deadline=None, database=None, max_examples=5000)
settings.load_profile("quick")


@pytest.fixture
def shared():
    """Other people's corpora and results, which lie beside the checkout or nowhere."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("needs ../shared")
    return folder
