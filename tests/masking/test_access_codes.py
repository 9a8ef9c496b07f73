from pathlib import Path

import pytest

from remory.masking.access_codes import holds_access_code

LINES = Path(__file__).with_name("access_code_lines.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(("label", "most_wrong"), [("+", 2), ("-", 0)])
def test_codes_that_matter_are_told_from_other_numbers(label, most_wrong):
    lines = [line[2:] for line in LINES if line[0] == label]
    wrong = [line for line in lines if holds_access_code(line) != (label == "+")]
    assert len(lines) > 90 and len(wrong) <= most_wrong, wrong


@pytest.mark.parametrize("unit", ["1", "a", "a-", "密码"])
def test_a_long_run_is_read_to_its_end(unit):
    assert holds_access_code(f"code 码 {unit * 100_000}.\nMy PIN is 0417")
