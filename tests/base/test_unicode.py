import json

import pytest

from remory.base.unicode import well_formed_json


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (rb"\ud83c\udf89", "🎉"),
        (rb"\ud83c", "\ufffd"),
        (rb"\ud83c\udf89\udf89", "🎉\ufffd"),
        (rb"\\ud83c\udf89", "\\ud83c\ufffd"),
        (rb"\ud83c\\\udf89", "\ufffd\\\ufffd"),
    ],
)
def test_only_a_lone_surrogate_is_replaced(sent, read):
    assert json.loads(well_formed_json(b'"%s"' % sent)) == read
