import pytest

from foretype_models.text.renaming import renamed, renamings


@pytest.mark.parametrize(
    ("old", "new", "name", "expected"),
    [
        ("setTitle", "setYear", "getTitle", "getYear"),
        ("setTitle", "setReleaseYear", "title", "releaseYear"),
        ("setTitle", "setReleaseYear", "TITLE_KEY", "RELEASE_YEAR_KEY"),
        ("titleView", "releaseYearView", "item_title", "item_release_year"),
        ("KEY_TITLE", "KEY_RELEASE_YEAR", "mTitle", "mReleaseYear"),
        ("getTitle", "getSubTitle", "title", "subTitle"),
        ("getHost", "getURL", "setHost", "setURL"),
        ("getHost", "getURL", "host", "url"),
        ("getTitle", "setYear", "title", "year"),
        ("x1", "x2", "y1", "y2"),
        ("größe", "höhe", "getGröße", "getHöhe"),
        ("setTitle", "setYear", "subtitle", "subtitle"),
        ("title", "Title", "title", "title"),
        ("_", "$", "_", "_"),
    ],
)
def test_a_renaming_carries_over_in_the_style_of_the_name(old, new, name, expected):
    assert renamed(name, renamings(old, new)) == expected
