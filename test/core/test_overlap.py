import pytest

from slz_landing.core.errors import InputError
from slz_landing.core.overlap import one_ahead


def test_items_come_in_order_and_an_error_only_after_those_before_it():
    def frames():
        yield from range(3)
        raise InputError("unreadable")

    assert list(one_ahead(range(3))) == [0, 1, 2]
    seen = []
    with pytest.raises(InputError, match="unreadable"):
        seen.extend(one_ahead(frames()))
    assert seen == [0, 1, 2]


def test_no_more_than_one_item_is_made_early():
    source = iter(range(10))
    ahead = one_ahead(source)
    assert next(ahead) == 0
    ahead.close()
    assert next(source) == 2
