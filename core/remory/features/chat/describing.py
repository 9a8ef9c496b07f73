"""The tasks that describe one memory: its topic, a question that it answers, and its relations."""

from collections.abc import Iterator
from typing import NamedTuple

from remory.features.chat.writer import Writer
from remory.language.grounding import Cited, find_spelling
from remory.language.prose import any_of, is_asserted, sentences
from remory.language.relations.names import OWNER, key_of
from remory.language.topics import TOPICS
from remory.store.descriptions import Finding
from remory.text.words import content_terms, is_negated

_FIRST_PERSON = any_of(r"\b(?:I|me|my|we|our|user)\b", "我|用户")


class Stated(NamedTuple):
    subject: str
    relation: str
    object: str
    quote: str


def topic_of(writer: Writer, text: str) -> str | None:
    topic = writer.ask("topic", text, memory=text)["topic"]
    return topic if topic in TOPICS else None


def question_about(writer: Writer, text: str) -> Finding | None:
    """Returns a question that the text answers, with the sentence that it is about."""
    question = " ".join(writer.ask("describe", text, memory=text)["question"].split())
    shared = {sentence: len(content_terms(sentence) & content_terms(question)) for sentence in sentences(text)}
    if not shared or not question.endswith(("?", "？")):
        return None
    quote = max(shared, key=shared.__getitem__)
    is_about_it = shared[quote] or (_FIRST_PERSON.search(question) and _FIRST_PERSON.search(quote))
    if is_about_it and writer.passes(question, [Cited(text)], asserts=False):
        return Finding("question", question, quote, "model")
    return None


def relations_in(writer: Writer, text: str) -> Iterator[Stated]:
    """Yields the relations whose two ends stand in one sentence, which states something and denies nothing."""
    affirmed = [each for each in sentences(text) if is_asserted(each) and not is_negated(each)]
    for fact in writer.ask("relations", text, memory=text)["facts"]:
        for quote in affirmed:
            is_own = key_of(fact["subject"]) == OWNER and _FIRST_PERSON.search(quote)
            subject, value = (
                OWNER if is_own else find_spelling(quote, fact["subject"]),
                find_spelling(quote, fact["object"]),
            )
            words = fact["relation"].replace("_", " ")
            if subject and value and subject != value:
                if writer.passes(f"{subject} {words} {value}", [Cited(quote)], names=[words, OWNER]):
                    yield Stated(subject, fact["relation"], value, quote)
                break
