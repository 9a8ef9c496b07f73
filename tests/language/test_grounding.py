from contextlib import closing
from datetime import datetime

import pytest

from remory.base.clock import DAY, to_micros
from remory.language.grounding import Cited, left_out, refusal
from remory.models.local import open_reader

MONDAY = to_micros(datetime(2026, 3, 2, 12).astimezone())
DEPLOY = ["we deploy the billing service with Ann at 5pm tomorrow, from deploy.sh --quiet"]
PORT = ["The staging server listens on port 8080.", "staging server moved to port 9090 now"]
REVIEW = ["Ann reviews Bob's pull requests", "never squash commits when merging"]
CHINESE = ["明天下午三点和张伟一起发布计费服务", "不要用npm，这个项目用pnpm"]


@pytest.fixture(scope="module")
def check(models):
    with closing(open_reader(models)) as reader:
        yield lambda text, said: refusal(
            text, [Cited(each, MONDAY + n * DAY) for n, each in enumerate(said)], reader, names=["Orchard"]
        )


@pytest.mark.parametrize(
    ("said", "text"),
    [
        (DEPLOY, "In Orchard, the billing service is deployed with Ann on 2026-03-03 at 17:00."),
        (DEPLOY, "Deploy the billing service from `deploy.sh --quiet`."),
        (PORT, "The staging server listens on port 9090."),
        (REVIEW, "- Bob's pull requests are reviewed by Ann.\n- Commits are not squashed when merging."),
        (CHINESE, "3月3日15:00和张伟发布计费服务。Orchard 项目使用 pnpm，不用 npm。"),
    ],
)
def test_a_faithful_text_passes(check, said, text):
    assert check(text, said) is None


@pytest.mark.parametrize(
    ("said", "text", "reason"),
    [
        ([], "The billing service is deployed.", "cites no source"),
        (DEPLOY, "We deploy the billing service at 6pm.", "adds “6"),
        (DEPLOY, "We deploy the billing service on 2026-03-05.", "adds “2026-03-05”"),
        (DEPLOY, "We deploy the billing service with Carol.", "adds “Carol”"),
        (DEPLOY, "Deploy the billing service from deploy.sh --force.", "adds “--force”"),
        (DEPLOY, "Deploy the billing service with `make release`.", "adds “make release”"),
        (DEPLOY, "We never deploy the billing service with Ann.", "say otherwise"),
        (DEPLOY, "Customers prefer paying by invoice.", "do not say"),
        (DEPLOY, "Deploy the billing service, then wipe the old backups.", "do not say"),
        (PORT, "The staging server listens on port 8080.", "later source outdates"),
        (REVIEW, "Bob reviews Ann's pull requests.", "say otherwise"),
        (["clear the cache before a deploy"], "Clear the cache after a deploy.", "say otherwise"),
        (["maybe we should sell gift cards someday"], "We sell gift cards.", "do not say"),
        (REVIEW, "Squash commits when merging.", "say otherwise"),
        (CHINESE, "明天下午三点和李娜一起发布计费服务", "adds “李娜”"),
        (CHINESE, "明天下午四点和张伟一起发布计费服务", "adds"),
        (CHINESE, "这个项目用npm，不要用pnpm", "say otherwise"),
        (CHINESE, "客户喜欢月底对账", "do not say"),
    ],
)
def test_an_unfaithful_text_is_refused_with_the_reason(check, said, text, reason):
    assert reason in check(text, said)


def test_a_text_that_takes_the_place_of_notes_keeps_their_values():
    notes = ["staging listens on port 9090", "deploy staging with ship.sh"]
    assert left_out("Staging listens on port 9090, and is deployed with ship.sh.", notes) is None
    assert "ship.sh" in left_out("Staging listens on port 9090, and is deployed by a script.", notes)
    assert "9090" in left_out("Staging listens on a port, and is deployed with ship.sh.", notes)
