"""Asking the chat model, and keeping of its answers only what the text bears out."""

import threading
from collections.abc import Iterator
from typing import Any

from remory.features.chat import Chat
from remory.features.graph.rows import Claim, Mention, Relation, State
from remory.language import describe
from remory.language.describe import IMPORTANCES, LONGEST_TITLE, MOST_KEYWORDS, MOST_QUESTIONS
from remory.language.grounding import Source, find_spelling, speaks_of_self
from remory.language.relations.names import KINDS, OWNER, key_of
from remory.language.topics import TOPICS
from remory.models.json_answers import list_of, object_of, one_of, string
from remory.store.descriptions import Description, Finding
from remory.text.patterns import regex

_MOST_CLAIMS = 4
_LONGEST_QUOTE, _LONGEST_QUESTION, _LONGEST_NAME, _LONGEST_PROPERTY = 280, 120, 60, 30
_CHARACTERS_A_CLAIM = 20
_OWN_WORDS_OF_GIST = 0.7
_PROPERTY_NAME = regex(r"[^\W\d]+(?: [^\W\d]+){0,3}")


def _description_schema(length: int) -> dict[str, Any]:
    """Returns the answer's JSON schema, sized to the text, as a weak model fills all the room that it is given."""
    quote, name = string(min(length, _LONGEST_QUOTE)), string(min(length, _LONGEST_NAME))
    most = min(1 + length // _CHARACTERS_A_CLAIM, _MOST_CLAIMS)
    return object_of(
        title=object_of(quote=quote, text=string(min(2 * length, LONGEST_TITLE))),
        topic=object_of(quote=quote, name=one_of(*TOPICS, "other")),
        importance=object_of(quote=quote, level=one_of(*IMPORTANCES)),
        keywords=list_of(name, min(2 * most, MOST_KEYWORDS)),
        gist=object_of(quote=quote, text=string(min(3 * length, _LONGEST_QUOTE))),
        questions=list_of(object_of(quote=quote, text=string(_LONGEST_QUESTION)), min(most, MOST_QUESTIONS)),
        entities=list_of(object_of(name=name, kind=one_of(*KINDS)), 2 * most),
        relations=list_of(object_of(quote=quote, subject=name, relation=string(_LONGEST_PROPERTY), object=name), most),
        states=list_of(object_of(quote=quote, entity=name, attribute=string(_LONGEST_PROPERTY), value=name), most),
    )


def description(chat: Chat, text: str, stop: threading.Event) -> tuple[Description, list[Claim]]:
    """Returns the chat model's description of a text, and its claims for the graph.

    What the rules found stays wherever the model offers nothing that holds.
    """
    source = Source(text[: describe.READ_CHARACTERS])
    schema = _description_schema(len(source.text))
    answer = chat.ask("describe", {"memory": source.text}, schema, max_tokens=1500, stop=stop)
    by_model = Description(tuple(dict.fromkeys(_findings(answer, source))))
    by_rules = describe.describe(text).findings
    kept = (each for each in by_rules if each.aspect == "question" or not by_model.first(each.aspect))
    return Description((*by_model.findings, *kept)), list(_claims(answer, source))


def _findings(answer: dict[str, Any], source: Source) -> Iterator[Finding]:
    title, topic, importance, gist = (answer[aspect] for aspect in ("title", "topic", "importance", "gist"))
    if (quote := source.quoted(title["quote"])) and source.bears_out(title["text"], quote, 1):
        yield Finding("title", title["text"].strip(), quote, "model")
    if (quote := source.quoted(topic["quote"])) and topic["name"] in TOPICS:
        yield Finding("topic", topic["name"], quote, "model")
    if quote := source.quoted(importance["quote"]):
        yield Finding("importance", IMPORTANCES[importance["level"]], quote, "model")
    for keyword in filter(None, map(source.quoted, answer["keywords"])):
        yield Finding("keyword", keyword, source.around(keyword), "model")
    if (quote := source.quoted(gist["quote"])) and source.bears_out(gist["text"], quote, _OWN_WORDS_OF_GIST):
        yield Finding("gist", gist["text"].strip(), quote, "model")
    for question in answer["questions"]:
        if (quote := source.quoted(question["quote"])) and source.is_asked_by(question["text"].strip(), quote):
            yield Finding("question", question["text"].strip(), quote, "model")


def _claims(answer: dict[str, Any], source: Source) -> Iterator[Claim]:
    for entity in answer["entities"]:
        if name := source.quoted(entity["name"]):
            yield Mention(name, entity["kind"], source.around(name))
    for claim in (*(Relation(**each) for each in answer["relations"]), *(State(**each) for each in answer["states"])):
        subject, name, value, said = claim
        if not ((quote := source.quoted(said)) and source.affirms(quote) and _PROPERTY_NAME.fullmatch(name)):
            continue
        holder = OWNER if key_of(subject) == OWNER and speaks_of_self(quote) else Source(quote).quoted(subject)
        if holder and (held := find_spelling(quote, value)) and held != holder:
            yield (Relation if isinstance(claim, Relation) else State)(holder, name, held, quote)
