"""Whatever happens to the compiled code on disk, the worst that follows is compiling again."""

import shutil

import numba
import pytest

from ludo_rules.batch import _compiling


def double(number):
    return 2 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def had_to_compile(fresh=None):
    """Call a kernel as a new process would."""
    fresh = fresh or _compiling.kernel(double)
    assert fresh(21) == 42
    return bool(fresh.stats.cache_misses)


def flip_a_bit(stored):
    middle = len(stored) // 2
    return stored[:middle] + bytes([stored[middle] ^ 1]) + stored[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda stored: stored[:-100], lambda stored: bytes(len(stored)), flip_a_bit],
    ids=["empty", "cut short", "zeros", "one bit"],
)
def test_a_damaged_file_is_compiled_again_and_mended(folder, damage):
    assert [had_to_compile(), had_to_compile()] == [True, False]
    for file in folder.rglob("*.nb?"):
        file.write_bytes(damage(file.read_bytes()))
    assert [had_to_compile(), had_to_compile()] == [True, False]


def test_a_file_that_can_be_neither_read_nor_written_is_done_without(folder):
    had_to_compile()
    for file in list(folder.rglob("*.nb?")):
        file.unlink()
        file.mkdir()
    assert [had_to_compile(), had_to_compile()] == [True, True]


def test_a_folder_that_is_lost_after_the_import_is_done_without(folder):
    fresh = _compiling.kernel(double)
    shutil.rmtree(folder)
    folder.touch()
    assert had_to_compile(fresh)


def test_an_edit_to_any_file_of_the_package_outdates_what_was_compiled(folder, monkeypatch):
    had_to_compile()
    monkeypatch.setattr(_compiling, "_SOURCES", b"edited")
    assert [had_to_compile(), had_to_compile()] == [True, False]
