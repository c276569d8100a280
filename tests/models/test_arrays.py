import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.tensors.arrays import with_rows_replaced


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.booleans(), max_size=12), st.lists(st.integers(0, 12), max_size=8))
def test_replacing_rows_equals_deleting_and_inserting(is_dropped, wanted):
    array, dropped = np.arange(2 * len(is_dropped)).reshape(-1, 2), np.flatnonzero(is_dropped)
    places = np.sort(np.array(wanted, np.int64) % (len(array) - len(dropped) + 1))
    new = -1 - np.arange(2 * len(places)).reshape(-1, 2)
    expected = np.insert(np.delete(array, dropped, 0), places, new, 0)
    assert with_rows_replaced(array, dropped, places, new).tolist() == expected.tolist()
