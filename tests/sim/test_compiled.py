import os
import subprocess
import sys

CALLER = """
from sim.compiled import kernel
from callee import factor

@kernel
def scaled(x):
    return x * factor()

print(scaled(7))
"""
CALLEE = """
from sim.compiled import inline

@inline
def factor():
    return {}
"""


def test_parallel_runs_compile_once_and_notice_a_change_in_a_called_file(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "caller.py").write_text(CALLER)

    def start(factor, count):
        (source / "callee.py").write_text(CALLEE.format(factor))
        command = [sys.executable, "-B", source / "caller.py"]
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        runs = [subprocess.Popen(command, env=variables, **pipes) for _ in range(count)]
        said = [run.communicate() for run in runs]
        return {out.strip() for out, _ in said}, sum("Compiling" in errors for _, errors in said)

    assert start(2, count=2) == ({"14"}, 1)
    assert start(3, count=1) == ({"21"}, 1)
    assert sorted(path.name for path in source.iterdir()) == ["callee.py", "caller.py"]
