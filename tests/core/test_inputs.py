import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules._core.inputs import checked_count

from .table import complaint


def test_a_count_in_range_becomes_a_plain_int():
    assert repr([checked_count("games", n, 1, 5) for n in (1, np.int8(5))]) == "[1, 5]"


@pytest.mark.parametrize(
    ("value", "limits", "expected"),
    [
        (0, [1], "1 up, not 0"),
        (True, [0], "0 up, not True"),
        (2001, [1, 2000], "1 to 2,000, not 2001"),
    ],
)
def test_any_other_count_is_refused_by_name(value, limits, expected):
    assert complaint(ludo.LudoError, checked_count, "games", value, *limits) == (
        f"games must be a whole number from {expected}"
    )
