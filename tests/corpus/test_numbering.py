import numpy as np
from hypothesis import given, strategies as st

from exactness.corpus.store.numbering import PADDING, IntegerNumbers, StringNumbers, between_spaces

# Strings that share their first 8, 16 or 32 bytes, and differ only after that.
PIECES = {"8": b"abcdefgh", "a": b"a", "f": b"\xff"}
strings = st.text("8af", min_size=1, max_size=9).map(lambda x: b"".join(map(PIECES.get, x)))


@given(st.lists(st.lists(strings), max_size=4))
def test_equal_strings_and_only_those_share_a_number(blocks):
    numbers, known = StringNumbers(), []
    for block in blocks:
        data = np.frombuffer(b" \n".join(block) + PADDING, np.uint8)
        found, new = numbers.numbers(data, *between_spaces(data))
        known += new.tobytes().split()
        assert [known[i] for i in found] == block and len(set(known)) == len(known)


def test_keys_keep_their_numbers_as_the_table_grows():
    random, table = np.random.default_rng(0), IntegerNumbers()
    keys = random.integers(1, 60_000, 200_000) << random.choice([0, 40], 200_000)
    numbers = np.concatenate(
        [table.numbers(part) for part in np.split(keys, [9, 99, 9999, 99_999])]
    )
    assert np.array_equal(table.keys[numbers], keys) and len(table.keys) == len(set(keys)) + 1
