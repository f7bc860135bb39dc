import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("variable", "own", "expected"),
    [
        ("GOMP_SPINCOUNT", {}, "3000"),
        ("GOMP_SPINCOUNT", {"GOMP_SPINCOUNT": "7"}, "7"),
        ("GOMP_SPINCOUNT", {"OMP_WAIT_POLICY": "active"}, "None"),
        ("OPENBLAS_THREAD_TIMEOUT", {}, "4"),
        ("OPENBLAS_THREAD_TIMEOUT", {"OPENBLAS_THREAD_TIMEOUT": "20"}, "20"),
    ],
)
def test_threads_spin_briefly_unless_the_user_has_chosen(variable, own, expected):
    others = {name: value for name, value in os.environ.items() if name not in (variable, "OMP_WAIT_POLICY")}
    code = f"import os, sys, sentorder; assert 'numpy' not in sys.modules; print(os.environ.get({variable!r}))"
    assert subprocess.check_output([sys.executable, "-c", code], env=others | own, text=True).strip() == expected
