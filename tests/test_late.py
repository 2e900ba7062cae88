import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import tenfold
from tenfold import metrics


@pytest.mark.parametrize("package", [tenfold, metrics])
def test_a_type_checker_sees_the_names_that_users_get(package):
    tree = ast.parse(Path(package.__file__).read_text(encoding="utf-8"))
    [declared] = (each.body for each in tree.body if isinstance(each, ast.If))
    homes = {name.asname: line.module for line in declared for name in line.names}
    assert sorted(homes) == dir(package) == package.__all__
    for name, home in homes.items():
        assert getattr(package, name) is getattr(import_module(home), name)
    assert not hasattr(package, "no_such_name")


def test_scoring_imports_no_measuring():
    code = "import sys, tenfold; tenfold.score; sys.exit('tenfold.metrics.catalog' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
