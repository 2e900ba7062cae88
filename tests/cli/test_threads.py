import os
import subprocess
import sys

import pytest

from tenfold.cli import main

PROGRAM = """
import sys
from tenfold.cli import main
assert main(sys.argv[1:]) == 0
import polars
sys.exit(polars.thread_pool_size())
"""


@pytest.fixture(params=[["cube"], ["prepare", "--recipe", "r.toml"]], ids=["cube", "prepare"])
def words(request, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("a,b\nx,1\ny,2\n")
    (tmp_path / "r.toml").write_text('[[step]]\ndo = "drop_duplicates"\n')
    monkeypatch.chdir(tmp_path)
    return [*request.param, "t.csv"]


def test_jobs_limits_the_threads_of_polars(words):
    command = [sys.executable, "-c", PROGRAM, *words, "--jobs", "1"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"POLARS_MAX_THREADS": "3"}
    )
    assert (done.returncode, done.stderr) == (1, b"")


def test_no_jobs_at_all_are_refused(words, capsys):
    assert main([*words, "--jobs", "0"]) == 2
    assert "--jobs is 0" in capsys.readouterr().err
