"""Compiling, the cache on disk, and running without the compiler."""

import os
import runpy
import signal
import subprocess
import sys
import threading

import numba
import pytest
from numba.core import event

from ludo_rules._compiled import compiling

KERNEL = """
from ludo_rules._compiled.compiling import kernel
FACTOR = int(open(__file__.replace("kernels", "factor")).read())
@kernel
def multiply(number):
    return FACTOR * number
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load a kernel as a new process would. It holds a number from another file."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "kernels.py").write_text(KERNEL)

    def load(factor):
        (tmp_path / "factor.py").write_text(str(factor))
        compiling._digest.cache_clear()
        return runpy.run_path(str(tmp_path / "kernels.py"), run_name="__main__")["multiply"]

    return load


def answer_and_whether_it_compiled(kernel):
    with event.install_recorder("numba:compile") as recorder:
        return kernel(7), bool(recorder.buffer)


def test_a_kernel_is_kept_until_any_file_beside_it_changes(load):
    results = [answer_and_whether_it_compiled(load(factor)) for factor in (2, 2, 3)]
    assert results == [(14, True), (14, False), (21, True)]


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("left", [0, 50])
def test_a_file_that_was_cut_short_is_compiled_again(load, tmp_path, files, left):
    load(2)(7)
    for file in tmp_path.rglob(files):
        file.write_bytes(file.read_bytes()[:left])
    assert [answer_and_whether_it_compiled(load(2)) for _ in range(2)] == [(14, True), (14, False)]


def test_it_works_where_no_cache_can_be_written(load, tmp_path, monkeypatch):
    # A file where each folder should be stops even root, which no permission does.
    for obstacle in "cache", "__pycache__":
        (tmp_path / obstacle).touch()
    for variable in "HOME", "XDG_CACHE_HOME":
        monkeypatch.setenv(variable, str(tmp_path / "cache"))
    assert [answer_and_whether_it_compiled(load(2)) for _ in range(2)] == [(14, True)] * 2


def test_ctrl_c_while_compiling_is_heard_at_once_and_breaks_nothing(load):
    heard = threading.Event()

    class Interrupter(event.Listener):
        def on_start(self, _):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            heard.wait(60)

        def on_end(self, _):
            pass

    kernel, handler = load(2), signal.signal(signal.SIGINT, signal.default_int_handler)
    with event.install_listener("numba:compile", Interrupter()), pytest.raises(KeyboardInterrupt):
        kernel(7)
    signal.signal(signal.SIGINT, handler)
    heard.set()
    assert kernel(7) == 14


@pytest.mark.slow
def test_the_engine_and_the_episodes_run_as_plain_python():
    """Python checks each index and each overflow, which compiled code does not."""
    tests = ["tests/batch/test_against_core.py", "tests/envs/test_vector.py"]
    chosen = "largest or later_of or as_in_the_core and (spanish or points) or runner and points"
    command = [sys.executable, "-m", "pytest", "-q", "-x", *tests, "-k", chosen]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    script = (
        "import ludo_rules.batch as b, ludo_rules as l; print(b.playouts(l.new_game(), 2, seed=1))"
    )
    outputs = [
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
            env=os.environ | {"NUMBA_DISABLE_JIT": switch},
        )
        for switch in "01"
    ]
    assert outputs[0] == outputs[1]
