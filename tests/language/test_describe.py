import pytest

from remory.language.describe import describe
from remory.language.own_words import typed_text


@pytest.mark.parametrize(
    ("text", "topic", "importance", "keyword", "question"),
    [
        ("Mia is allergic to penicillin. Tell any doctor.", "health", 0.8, "penicillin", "What allergies does Mia"),
        ("We decided to deploy with Terraform.", "infrastructure", 0.5, "Terraform", None),
        ("我养了一只猫，名字叫年糕。", "pets", 0.5, "名字叫年糕", "我有什么宠物"),
        ("For now the spare key is under the mat.", None, 0.3, "spare", None),
    ],
)
def test_a_description_quotes_its_memory(text, topic, importance, keyword, question):
    description = describe(text)
    assert (description.topic, description.first("importance").value) == (topic, importance)
    assert keyword in [finding.value for finding in description.all("keyword")]
    assert [finding.value[: len(question)] for finding in description.all("question")] == [question] * bool(question)
    assert all(finding.quote and finding.quote in text for finding in description.findings)


def test_a_long_text_gets_its_heading_and_its_central_sentence():
    central = "The invoice export runs nightly and writes invoices to the archive bucket."
    others = "Finance reads the archive bucket. An export that is late pages Sam. Each invoice has a number. "
    description = describe(f"# Billing notes\n\nThe weather was fine. {central} {others * 4}")
    assert (description.first("title").value, description.first("gist").value) == ("Billing notes", central)


@pytest.mark.parametrize("unit", ["a", " ", "I ", "<a>", '"', "“", "also, ", "我", "a: ", "```", "\n", "A", "#", "1."])
def test_a_long_text_of_one_repeated_unit_is_read_to_the_end(unit):
    for size in (2400, 50_000):
        text = (unit * size)[:size] + "x"
        assert len(typed_text(text)) <= 2500
        assert describe(text).first("importance")
