"""Quick and exact sums of vectors, in the standard library alone.

A vector is packed into one long integer, with the same number of bits for each of its numbers.
Adding two such integers adds the vectors, and multiplying one by a number multiplies the vector.
So one operation in C does the work of a loop in Python, and nothing is ever rounded.

>>> packing = Packing(width=3, bits=32)
>>> vector = 10 * packing.pack([1, -2, 3]) + packing.pack([5, 5, 5])
>>> packing.unpack(packing.relu(vector))
(15, 0, 35)
"""

import struct
from collections.abc import Sequence
from itertools import compress
from operator import mul
from typing import Literal, TypeAlias

Vector: TypeAlias = int


class Packing:
    """Vectors of *width* numbers, each of which fits in so many *bits*, its sign included."""

    def __init__(self, width: int, bits: Literal[32, 64]) -> None:
        self._bits = bits
        self._top_bits = self.pack([1 << (bits - 1)] * width)
        self._layout = struct.Struct(f"<{width}{'I' if bits == 32 else 'Q'}")

    def pack(self, numbers: Sequence[int]) -> Vector:
        """Return the vector of these numbers."""
        return sum(number << (self._bits * place) for place, number in enumerate(numbers))

    def unpack(self, vector: Vector) -> tuple[int, ...]:
        """Return the numbers of a vector that has no negative one."""
        return self._layout.unpack(vector.to_bytes(self._layout.size, "little"))

    def relu(self, vector: Vector) -> Vector:
        """Set the negative numbers to zero."""
        # Raised by its top bit, no number borrows from the next, and that bit is set unless the
        # number was negative. Each set bit then becomes a mask of all the bits below it.
        raised = vector + self._top_bits
        kept = raised & self._top_bits
        return raised & (kept - (kept >> (self._bits - 1)))


def weighted_sum(numbers: Sequence[int], rows: Sequence[Vector]) -> Vector:
    """Multiply each row by its number, and add them up. The rows may be plain numbers too."""
    total: int = sum(map(mul, filter(None, numbers), compress(rows, numbers)))  # Many are zero.
    return total
