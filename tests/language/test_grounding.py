import pytest

from remory.language.grounding import Source, says_the_same, supports

SAID = "On Monday we deploy the billing service with Ann at 5pm from deploy.sh --quiet"
CHECKS = {
    "reworded": lambda wording: Source(SAID).bears_out(wording, SAID, 0.6),
    "joined": lambda wording: says_the_same(wording, [SAID]),
    "concluded": lambda wording: supports([SAID, "The billing service is deployed weekly"], wording, is_claim=False),
}
FAITHFUL = "We deploy the billing service on Monday at 5pm with Ann from deploy.sh --quiet"


@pytest.mark.parametrize("check", CHECKS.values(), ids=CHECKS)
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("5pm", "6pm"),
        ("5pm", "5am"),
        ("Ann", "Bob"),
        ("deploy.sh", "billing.sh"),
        ("--quiet", "--deploy"),
        ("We", "We never"),
        ("We deploy", "Neither of us deploy"),
    ],
)
def test_no_check_lets_a_value_or_a_negation_change(check, right, wrong):
    assert check(FAITHFUL)
    assert not check(FAITHFUL.replace(right, wrong))
