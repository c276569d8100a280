import pytest

from foretype_models.text.name_forms import plural, singular, split_accessor


@pytest.mark.parametrize(
    "pair",
    ["item items", "entry entries", "key keys", "box boxes", "class classes", "leftChild leftChildren"],
)
def test_plural_and_singular_undo_each_other(pair):
    one, many = pair.split()
    assert (plural(one), singular(many)) == (many, one)


def test_a_name_that_is_no_plural_has_no_singular():
    assert singular("data") == ""


def test_an_accessors_prefix_is_a_whole_piece():
    assert split_accessor("getFullName") == ("get", ("full", "name"))
    assert split_accessor("settings") == ("", ("settings",))
    assert split_accessor("get") == ("", ("get",))
