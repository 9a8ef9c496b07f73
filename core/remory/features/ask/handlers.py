"""The handler of ask."""

import re
from dataclasses import replace

from remory.base.clock import to_datetime
from remory.errors import ModelError
from remory.features.ask.choosing import Candidate, answers_among, candidates
from remory.features.chat import Chat
from remory.features.chat.answering import answer_from
from remory.features.recall.searching import order_memories_by_dispute, searcher
from remory.operations.ask import Ask, Quote, Reply
from remory.operations.fields import PRIVATE
from remory.phrase import Phrase
from remory.search.selection import Filter
from remory.store.records import MemoryRecord
from remory.text.hashtags import tags_in, without_last_tags
from remory.text.words import shortened
from remory.vault.call import Call
from remory.vault.feature import handles

_RESULTS, _LISTED_BY_TAG, _LONGEST_QUOTE = 24, 5, 200
_WORTH_READING = 0.3
_PAGED_TITLE = re.compile(r"(.*?), p\. (\w+)(?:: .*)?")


@handles(Ask)
def ask(call: Call, request: Ask) -> Reply:
    search, everything = searcher(call, deep=False), Filter(for_owner=True)
    tags, words = tags_in(request.question), without_last_tags(request.question)
    question = words or " ".join(tags)
    wanted = replace(everything, tag=tags[0]) if tags else everything
    if not (outcome := search.search(question, wanted, _RESULTS)).found and tags and words:
        wanted, question = everything, request.question  # it was no tag, but perhaps a channel's name
        outcome = search.search(question, wanted, _RESULTS)
    outcome.found = [found for found in outcome.found if not found.stale and found.memory.status == "active"]
    if not words:
        newest = sorted((found.memory for found in outcome.found), key=lambda memory: -memory.time)[:_LISTED_BY_TAG]
        return Reply(quotes=[_quote(memory, shortened(memory.text, _LONGEST_QUOTE)) for memory in newest])

    weighed = candidates(search, question, outcome)
    answers = answers_among(weighed)
    sentences = {each.memory.n: each.sentence for each in weighed}
    memories, disputed = order_memories_by_dispute(call, [each.memory for each in answers], wanted)
    quotes = [
        _quote(memory, sentences.get(memory.n) or shortened(memory.text, _LONGEST_QUOTE), memory.n in disputed)
        for memory in memories
    ]
    reply = Reply(quotes=quotes, unsure=bool(answers) and not answers[0].is_sure, notice=outcome.notice)
    # The model is shown nothing private, so it would put a worse answer above a private one.
    material = [each for each in weighed if each.fit >= _WORTH_READING and each.memory.scope != PRIVATE]
    if not material or (quotes and quotes[0].scope == PRIVATE) or not call.vault.service(Chat).can("answer", question):
        return reply
    return (
        _with_written(call, question, material, reply)
        if request.write
        else reply.model_copy(update={"can_write": True})
    )


def _with_written(call: Call, question: str, material: list[Candidate], found: Reply) -> Reply:
    """Returns the chat model's answer and what it cites, or what was found if it has none."""
    memories = [each.memory._replace(text=each.sentence) for each in material]
    try:
        written = answer_from(call.vault, question, memories, call.vault.closing)
    except ModelError as error:
        return found.model_copy(update={"notice": Phrase("The chat model did not answer. {error}", error=error)})
    if not written:
        return found
    disputed = order_memories_by_dispute(call, written.sources, Filter(for_owner=True))[1]
    quotes = [_quote(memory, memory.text, memory.n in disputed) for memory in written.sources]
    citations = "".join(f"[{number}]" for number in range(1, len(quotes) + 1))
    return Reply(quotes=quotes, written=f"{written.text} {citations}", notice=found.notice)


def _quote(memory: MemoryRecord, text: str, is_disputed: bool = False) -> Quote:
    paged = _PAGED_TITLE.fullmatch(memory.title or "")
    is_section = memory.kind != "message" and memory.conversation is not None and memory.title
    return Quote.model_validate(
        {
            **memory._asdict(),
            "text": text,
            "time": to_datetime(memory.time),
            "title": paged[1] if paged else (is_section and memory.topic) or memory.title,
            "page": paged[2] if paged else None,
            "speaker": (memory.speaker or memory.role) if memory.kind == "message" else None,
            "disputed": is_disputed,
        }
    )
