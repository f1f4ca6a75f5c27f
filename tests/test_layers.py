"""Each layer imports only what it may."""

import subprocess
import sys

import pytest


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_the_core_loads_no_dependency_until_it_is_needed():
    done = run(
        "import sys, exactness.measures, exactness.adapters, exactness.command;"
        "exactness.Table([[17, 229], [935, 1381647]]).report();"
        "print({'numpy', 'mpmath', 'scipy', 'regex'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n"


def test_the_main_job_does_not_load_scipy():
    done = run(
        "import sys; from exactness.corpus import *; collocations(tokenize('a b c'));"
        "print({'mpmath', 'scipy', 'tqdm'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n"


@pytest.mark.parametrize("layer", ["arrays", "corpus"])
def test_an_outer_layer_without_its_extra_says_how_to_install_it(layer):
    done = run(f"import sys; sys.modules['numpy'] = None; import exactness.{layer}")
    assert "ImportError" in done.stderr and 'pip install ".[corpus]"' in done.stderr
