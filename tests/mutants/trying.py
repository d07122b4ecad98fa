"""Trying mutants quickly: pytest collects once, and each mutant lives in a fork of that process."""

import gc
import importlib
import mmap
import os
import signal
import sys
import time
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType

import coverage
import hypothesis
import pytest

ON_IMPORT = ""  # What coverage calls the time outside any test.
CAUGHT = 1
SLOW_FILES = ("test_against_model.py", "test_figures.py", "test_recorded_games.py")


class Trials:
    """A pytest plugin. It learns which test runs which line, then hands itself to *use*."""

    def __init__(self, use, *, slow):
        self.use, self.slow = use, slow
        self.seconds = {}  # By the number of a test.
        self.lines = {}  # By file and line, the tests that run it.
        self.catchers = defaultdict(list)  # By function, the tests that caught its other mutants.
        self.running = mmap.mmap(-1, 8)  # The number of the test that a fork has come to.
        self.is_fork = False
        self.coverage = coverage.Coverage(data_file=None, config_file=False, include="src/*")
        self.coverage.start()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self):
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]  # No time for shrinking.
        hypothesis.settings.register_profile("mutants", hypothesis.settings(), phases=phases)
        hypothesis.settings.load_profile("mutants")

    def pytest_collection_modifyitems(self, items):
        if not self.slow:
            items[:] = [item for item in items if not _is_slow(item)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self.is_fork and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(CAUGHT)

    def pytest_runtestloop(self, session):
        self.session, self.items = session, list(session.items)
        self._take_stock()
        for number, item in enumerate(self.items):
            self._clear_caches()
            self.coverage.switch_context(str(number))
            began = time.process_time()
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            self.seconds[number] = time.process_time() - began
        self.coverage.stop()
        if session.testsfailed:
            pytest.exit("the tests must pass before any mutant is tried", 2)
        self._clear_caches()
        gc.collect()
        gc.freeze()  # Or each fork would copy all the memory that the collector looks at.
        self.use(self)
        return True

    def _take_stock(self):
        latest = importlib.import_module("ludo_rules._core.engine.tables").latest
        self.functions = defaultdict(list)
        self.clearers = [lambda: latest.__setitem__(0, (None, None))]
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self.functions[thing.__code__.co_filename].append(thing)
        for name, module in list(sys.modules.items()):
            if name.startswith("ludo_rules"):
                cached = [f for f in vars(module).values() if hasattr(f, "cache_clear")]
                self.clearers += [function.cache_clear for function in cached]

    def _clear_caches(self):
        """Answers that the sound code left in a cache would hide a mutant of that code."""
        for clear in self.clearers:
            clear()

    def check_sound_code_survives(self, path):
        """A fault in this method must not pass for a perfect score."""
        code = _compiled(path.read_text("utf-8"), path)
        tests = list(self.seconds)
        if self._fails(self._swapped, code, tests) or self._fails(self._imported, code, tests):
            pytest.exit(f"{self._last_test().nodeid} fails in a fork, without any mutant", 2)

    def catches(self, mutant):
        """Tell whether a mutant makes a test fail, crash or hang."""
        code = _compiled(mutant.source(), mutant.path)
        if code.co_filename not in self.lines:
            data = self.coverage.get_data()
            self.lines[code.co_filename] = data.contexts_by_lineno(code.co_filename)
        lines = self.lines[code.co_filename]
        runners = {test for line in mutant.statement for test in lines.get(line, ())}
        catchers = self.catchers[mutant.path, mutant.function]
        tests = sorted(map(int, runners - {ON_IMPORT}), key=self.seconds.get)
        tests.sort(key=lambda test: test not in catchers)
        if self._fails(self._swapped, code, tests):
            catchers.append(int.from_bytes(self.running[:]))
            return True
        # Values such as ONLINE, and arguments' defaults, were made before the swap.
        everything = dict.fromkeys([*tests, *self.seconds])
        return ON_IMPORT in runners and self._fails(self._imported, code, everything)

    def _last_test(self):
        return self.items[int.from_bytes(self.running[:])]

    def _fails(self, trial, code, tests):
        sys.stdout.flush()
        if pid := os.fork():
            return os.waitpid(pid, 0)[1] != 0
        try:
            self.is_fork = True
            self.session.config.pluginmanager.unregister(name="terminalreporter")
            trial(code, tests)
            os._exit(0)
        finally:
            os._exit(CAUGHT)

    def _swapped(self, code, tests):
        """Give the live functions of a file their new code, which saves importing it all again."""
        new = {inner.co_qualname: inner for inner in _code_in(code) if inner.co_name[0] != "<"}
        for function in self.functions[code.co_filename]:
            inner = new.get(function.__code__.co_qualname)
            if inner and inner.co_freevars == function.__code__.co_freevars:
                function.__code__ = inner
        for number in tests:
            self._run(number, self.items[number])

    def _imported(self, code, tests):
        """Import the library and the tests again, one file of tests at a time."""
        get_code = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            code if loader.path == code.co_filename else get_code(loader, name)
        )
        for name in list(sys.modules):
            if name.startswith(("ludo_rules", "tests.")) and not name.endswith("conftest"):
                del sys.modules[name]
        _allow(seconds=10)
        importlib.import_module("ludo_rules")
        by_file = defaultdict(list)
        for number in tests:
            by_file[self.items[number].path].append(number)
        for path, numbers in by_file.items():
            _allow(seconds=10)
            items = self.session.perform_collect([str(path)])
            if self.session.testsfailed:
                os._exit(CAUGHT)
            places = [n for n, item in enumerate(self.items) if item.path == path]
            again = dict(zip(places, items, strict=True))
            for number in numbers:
                self._run(number, again[number])

    def _run(self, number, item):
        self.running[:] = number.to_bytes(len(self.running))
        _allow(seconds=1 + 5 * self.seconds[number])
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)


def _is_slow(item):
    return item.path.name in SLOW_FILES or hypothesis.is_hypothesis_test(item.function)


def _allow(seconds):
    """End this process after so much processor time, which a busy machine does not use up."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _compiled(source, path):
    return compile(source, path.resolve(), "exec", dont_inherit=True)


def _code_in(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _code_in(constant)
