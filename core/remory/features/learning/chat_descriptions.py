"""Having the chat model describe a memory, in those ways that it has passed the check for."""

import threading

from remory.features.chat import Chat, describing
from remory.features.graph.rows import Claim, Relation, State
from remory.language import describe
from remory.language.relations.attributes import ATTRIBUTES
from remory.operations.models import ChatTask
from remory.store.descriptions import Description, Finding

TASKS: tuple[ChatTask, ...] = ("topic", "describe", "relations")


def description(chat: Chat, text: str, stop: threading.Event) -> tuple[Description, list[Claim]]:
    """Returns a text's description, and its claims for the graph. The model adds to what rules find."""
    by_rules, writer, text = describe.describe(text), chat.writer(stop), text[: describe.READ_CHARACTERS]
    found: list[Finding] = []
    if not by_rules.topic and chat.can("topic", text) and (topic := describing.topic_of(writer, text)):
        found += [Finding("topic", topic, title.quote, "model") for title in by_rules.all("title")]
    if chat.can("describe", text) and (question := describing.question_about(writer, text)):
        found.append(question)
    stated = describing.relations_in(writer, text) if chat.can("relations", text) else ()
    claims: list[Claim] = [(Relation if ATTRIBUTES[each.relation].target else State)(*each) for each in stated]
    return Description((*found, *by_rules.findings)), claims
