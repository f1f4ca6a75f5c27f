"""Each layer imports only what it may."""

import ast
import inspect
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import exactness
from exactness import adapters, arrays, corpus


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


def test_the_command_without_its_extra_says_how_to_install_it():
    done = run(
        "import sys; sys.modules['numpy'] = None; from exactness.command import main;"
        "main(['phrases', 'a.txt'])"
    )
    assert done.stderr.count("\n") == 1 and 'pip install ".[corpus]"' in done.stderr


def test_sampling_and_the_binomial_test_need_no_numpy():
    done = run(
        "import sys; sys.modules['numpy'] = None; from exactness import *;"
        "print(exact_conditional_test([[9, 0, 1], [0, 7, 2]], samples=300).pvalue < 0.01,"
        "binomial_test(1, 2).pvalue)"
    )
    assert done.stdout == "True 1.0\n"


FOLDERS = [
    "store",
    "text",
    "reading",
    "finding",
    "counting",
    "scoring",
    "comparing",
    "results",
    "analyses",
]


def test_the_corpus_layers_folders_import_one_way():
    root = Path(corpus.__file__).parent
    assert {path.parent.name for path in root.glob("*/*.py")} == set(FOLDERS)
    for path in root.glob("*/*.py"):
        later = FOLDERS[FOLDERS.index(path.parent.name) + 1 :]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == 2:
                assert (node.module or node.names[0].name).split(".")[0] not in later, path


def test_no_module_reads_anothers_private_fields():
    for path in Path(exactness.__file__).parent.glob("corpus/**/*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        own = {x.name for x in nodes if isinstance(x, ast.FunctionDef)}
        fields = [x for x in nodes if isinstance(x, ast.Attribute)]
        own |= {x.attr for x in fields if isinstance(x.ctx, ast.Store)}
        own |= {
            x.target.id for x in nodes if isinstance(x, ast.AnnAssign) and hasattr(x.target, "id")
        }
        private = {x.attr for x in fields if re.fullmatch("_[a-z].*", x.attr)}
        assert private - own <= {"_fields", "_replace", "_make", "_exit"}, path


@pytest.mark.parametrize("module", [exactness, arrays, corpus, adapters])
def test_signatures_resolve_and_are_short(module):
    for function in filter(inspect.isfunction, (getattr(module, x) for x in module.__all__)):
        assert "return" in typing.get_type_hints(function)
        assert all(len(str(x)) < 100 for x in inspect.signature(function).parameters.values())
        if "Unpack[Options]" in str(inspect.signature(function)):
            assert all(f"``{x}``" in function.__doc__ for x in ("stop_words", "alpha", "extra"))


def test_the_type_of_a_measures_name_lists_them_all():
    assert typing.get_args(exactness.MeasureName) == exactness.measures.NAMES
