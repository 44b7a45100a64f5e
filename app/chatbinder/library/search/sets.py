"""Sets of conversations as the bits of an integer, so that `&` costs next to nothing however many match."""

import re
from collections.abc import Iterable, Iterator

# Bit n stands for the conversation that the searcher has given the number n.
Bits = int


def bits_of(numbers: Iterable[int]) -> Bits:
    numbers = list(numbers)
    digits, one = bytearray(b"0") * (max(numbers, default=0) + 1), ord("1")
    for number in numbers:
        digits[number] = one
    return int(digits[::-1], 2)


def numbers_in(bits: Bits) -> Iterator[int]:
    return map(re.Match.start, re.finditer("1", f"{bits:b}"[::-1]))


def union(sets: Iterable[Bits]) -> Bits:
    whole = 0
    for bits in sets:
        whole |= bits
    return whole
