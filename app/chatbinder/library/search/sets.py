"""Sets of conversations as the bits of an integer, so that `&` costs next to nothing however many match."""

import re
from collections.abc import Iterable, Iterator

# Bit n stands for the conversation that the searcher has given the number n.
Bits = int
# With more, the first screenful is met sooner than all are sorted.
_FEW = 1000


def bits_of(numbers: Iterable[int]) -> Bits:
    numbers = list(numbers)
    digits, one = bytearray(b"0") * (max(numbers, default=0) + 1), ord("1")
    for number in numbers:
        digits[number] = one
    return int(digits[::-1], 2)


def numbers_in(bits: Bits) -> Iterator[int]:
    return (one.start() for one in re.finditer("1", f"{bits:b}"[::-1]))


def in_order(bits: Bits, places: dict[int, int]) -> Iterable[int]:
    """Their places, rising. `places` is in that order."""
    if bits.bit_count() < _FEW:
        return sorted(places[number] for number in numbers_in(bits))
    digits = f"{bits:b}"[::-1]
    return (place for number, place in places.items() if digits[number : number + 1] == "1")


def union(sets: Iterable[Bits]) -> Bits:
    whole = 0
    for bits in sets:
        whole |= bits
    return whole
