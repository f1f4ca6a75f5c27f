"""Numbering integers and byte strings in bulk, with no Python object for each.

This does the work of a dict, for a whole array at a time. Keys are compared in full, so two
different strings never share a number.
"""

import numpy as np

from .ragged import Bytes, Growing, Ints, eight_bytes, offsets_of, ranges

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio spreads similar keys apart
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64).view(np.int64)
# Each 8 bytes cost a round of array calls, so the few longer strings go through a dict.
_LONGEST_IN_ARRAYS = 32
#: Bytes that must follow the last string, so that 8 can be loaded from anywhere in it.
PADDING = b" " * 8


class IntegerNumbers:
    """A hash table that numbers int64 keys from 1, as they are first met. No key may be 0."""

    def __init__(self) -> None:
        self._keys = Growing(np.int64)
        self._keys.extend(np.zeros(1))  # an empty slot holds the number 0, which matches no key
        self._slots = np.zeros(2, np.int32)

    @property
    def keys(self) -> Ints:
        """The key that has each number."""
        return self._keys.values

    def numbers(self, keys: Ints) -> Ints:
        """The number of each key. Those not seen before get the next numbers."""
        numbers: Ints = self._slots.take(self._homes(keys), mode="wrap")
        missed = np.flatnonzero(self.keys.take(numbers, mode="wrap") != keys)
        if len(missed):
            self._make_room(len(self.keys) + len(missed))
            numbers[missed] = self._probe(keys.take(missed))
        return numbers

    def _homes(self, keys: Ints) -> Ints:
        hashes = keys.view(np.uint64) * _GOLDEN
        hashes >>= np.uint64(65 - len(self._slots).bit_length())
        return hashes.view(np.int64)

    def _probe(self, keys: Ints) -> Ints:
        """Walk each key on from its home slot, until it meets itself or takes an empty slot."""
        slots, numbers = self._slots, np.empty(len(keys), np.int32)
        rows, at = np.arange(len(keys)), self._homes(keys)
        step = 0
        while len(rows):
            empty = np.flatnonzero(slots.take(at) == 0)
            if len(empty):
                # Of the keys that want one slot, the one whose mark stays there takes it.
                wanted = at.take(empty)
                slots[wanted] = empty
                takers = empty[slots.take(wanted) == empty]
                slots[at.take(takers)] = np.arange(len(self.keys), len(self.keys) + len(takers))
                self._keys.extend(keys.take(takers))
            numbers[rows] = found = slots.take(at)
            going = np.flatnonzero(self.keys.take(found) != keys)
            step += 1
            rows, keys = rows.take(going), keys.take(going)
            at = (at.take(going) + step) & (len(slots) - 1)
        return numbers

    def _make_room(self, size: int) -> None:
        if 2 * size <= len(self._slots):
            return
        slots = self._slots = np.zeros(2 << size.bit_length(), np.int32)
        # The earliest keys are the commonest. Written last, they keep their home slots.
        numbers = np.arange(len(self.keys) - 1, 0, -1, dtype=np.int32)
        at = self._homes(self.keys[:0:-1])
        slots[at] = numbers
        step = 0
        while len(going := np.flatnonzero(slots.take(at) != numbers)):
            step += 1
            numbers, at = numbers.take(going), (at.take(going) + step) & (len(slots) - 1)
            empty = slots.take(at) == 0
            slots[at[empty]] = numbers[empty]


class StringNumbers:
    """Numbers the strings between the spaces of UTF-8 text from 0, as they are first met.

    A string's first 8 bytes are a key in one table. Each further 8 bytes make a key in a second
    table: the code of the string so far, beside the number of those bytes. Codes from the first
    table are even and those from the second odd, so a string's last code stands for it alone.
    """

    def __init__(self) -> None:
        self.count = 0
        self._pieces, self._chains = IntegerNumbers(), IntegerNumbers()
        self._long: dict[bytes, int] = {}
        self._number_of_code = Growing(np.int32)

    def numbers(self, data: Bytes, starts: Ints, lengths: Ints) -> tuple[Ints, Bytes]:
        """The number of each string, and the new strings in order, each with a line feed."""
        codes = self._codes(data, starts, lengths)
        known = self._number_of_code
        size = 2 * max(len(self._pieces.keys), len(self._chains.keys))
        known.extend(np.full(size - len(known.values), -1, np.int32))
        numbers = known.values.take(codes, mode="wrap")
        unseen = np.flatnonzero(numbers < 0)
        codes = codes.take(unseen)
        known.values[codes[::-1].copy()] = unseen[::-1].copy()  # the first place is written last
        chosen = np.flatnonzero(known.values.take(codes) == unseen)  # one place for each string
        known.values[codes.take(chosen)] = np.arange(self.count, self.count + len(chosen))
        self.count += len(chosen)
        numbers[unseen] = known.values.take(codes)
        new = unseen.take(chosen)
        lengths = lengths.take(new) + 1
        lines = data.take(ranges(starts.take(new), lengths))
        lines[offsets_of(lengths)[1:] - 1] = ord("\n")
        return numbers, lines

    def _codes(self, data: Bytes, starts: Ints, lengths: Ints) -> Ints:
        eights = eight_bytes(data)

        def piece_numbers(starts: Ints, lengths: Ints) -> Ints:
            return self._pieces.numbers(eights[starts] & _FIRST_BYTES.take(lengths, mode="clip"))

        codes: Ints = 2 * piece_numbers(starts, lengths)
        rows = np.flatnonzero(lengths > 8)
        starts, lengths = starts.take(rows), lengths.take(rows)
        if (long := lengths > _LONGEST_IN_ARRAYS).any():
            text, known = data.tobytes(), self._long
            spans = zip(starts[long].tolist(), (starts + lengths)[long].tolist())
            found = [known.setdefault(text[i:j], len(known) + 1) for i, j in spans]
            codes[rows[long]] = 2 * self._chains.numbers(np.array(found, np.int64)) + 1
            rows, starts, lengths = rows[~long], starts[~long], lengths[~long]
        if len(rows):
            # All the later pieces are looked up at once, and then chained a round at a time.
            more = (lengths - 1) >> 3
            bounds = offsets_of(more)
            skipped = 8 * ranges(np.ones_like(more), more)
            pieces = piece_numbers(starts.repeat(more) + skipped, lengths.repeat(more) - skipped)
            at, stops = bounds[:-1], bounds[1:]
            while len(rows):
                links = codes.take(rows).astype(np.int64) << 32 | pieces.take(at)
                codes[rows] = 2 * self._chains.numbers(links) + 1
                going = np.flatnonzero(at + 1 < stops)
                rows, at, stops = rows.take(going), at.take(going) + 1, stops.take(going)
        return codes


def between_spaces(data: Bytes) -> tuple[Ints, Ints]:
    """The starts and lengths of the strings. A control character counts as a space."""
    inside = np.zeros(len(data) + 1, bool)
    np.greater(data, 32, out=inside[1:])
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    starts = edges[::2].copy()
    return starts, edges[1::2] - starts
