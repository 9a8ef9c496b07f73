import pytest

from remory.errors import InvalidInput
from remory.features.review import proposals
from remory.features.review.changes import Archive, Create, Edit, Reaffirm
from remory.features.review.proposals import Option
from remory.features.review.replies import interpret
from remory.language.statements.verdict import Verdict
from remory.store.records import MemoryRecord

PORT = ("The port is 8080.", "The port is 9090.")
HOME = ("I live in Paris", "I moved to Berlin")
CITY = ("我住在北京", "我搬到了上海")
WEAK = ("The wifi channel is eleven",)


def outcome(texts, text, option=None):
    """The text that would be stored, or else the option chosen; None for a refusal."""
    sources = [MemoryRecord(n, "", "fact", "global", "", n, n, n, each) for n, each in enumerate(texts, 1)]
    kind, options = "weak", (Option("confirm", [Reaffirm(1)]), Option("forget", [Archive(1)]))
    if len(sources) == 2:
        kind, options = "conflict", proposals.conflict(*sources, Verdict("conflict", 1, "changed")).options
    try:
        chosen = interpret(kind, options, sources, option, text)
    except InvalidInput:
        return None
    written = [change.text for change in chosen.changes if isinstance(change, Create)]
    written += [change.fields["text"] for change in chosen.changes if isinstance(change, Edit)]
    return written[0] if written else chosen.id


@pytest.mark.parametrize(
    ("texts", "text", "expected"),
    [
        (HOME, "Berlin", "keep_new"),
        (HOME, "No, Paris.", "keep_old"),
        (HOME, "i live in paris", "keep_old"),
        (HOME, "Keep both", "keep_both"),
        (HOME, "Neither, I live in York", "I live in York"),
        (HOME, "I live in Berlin", "I live in Berlin"),
        (HOME, "Home is a houseboat near Ely", "Home is a houseboat near Ely"),
        (HOME, "York", None),
        (HOME, "not Berlin", None),
        (HOME, "the first one", None),
        (HOME, "yes, of course it is", None),
        (PORT, "9090", "keep_new"),
        (PORT, "80", "The port is 80."),
        (PORT, "no, 7070", "The port is 7070."),
        (PORT, "whatever", None),
        (("I live in New York", "I live in Rome"), "San Jose", "I live in San Jose"),
        (CITY, "上海", "keep_new"),
        (CITY, "都不对，我住在杭州", "我住在杭州"),
        (CITY, "不对", None),
        (WEAK, "Yes, that's right!", "confirm"),
        (WEAK, "No, thanks", "forget"),
        (WEAK, "needs correction", None),
        (WEAK, "不对", "forget"),
        (WEAK, "yes, and I checked it only yesterday", None),
        (WEAK, "No wifi channel is set", "No wifi channel is set"),
        (WEAK, "不对外公开 wifi channel", "不对外公开 wifi channel"),
    ],
)
def test_free_text(texts, text, expected):
    assert outcome(texts, text) == expected


def test_text_beside_an_option_replaces_a_memory_only_if_it_restates_it():
    assert outcome(HOME, "I live in Munich", "keep_new") == "I live in Munich"
    assert outcome(HOME, "The user confirmed Berlin", "keep_new") == "keep_new"
    assert outcome(HOME, "Berlin", "keep_old") is None
    assert outcome(WEAK, "The user said so today", "confirm") is None
