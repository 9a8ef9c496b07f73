"""Condensing a topic's fragments into one text. Every line of it rests on the fragments' own words."""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from remory.errors import ModelError
from remory.features.chat import Chat
from remory.features.chat.conclusions import joined
from remory.language.grounding import Cited
from remory.store.database import Connection, column
from remory.store.origins import DISTILLATION, DREAM
from remory.store.records import MemoryRecord, as_json
from remory.text.terms import phrase_of
from remory.text.words import count_negations

if TYPE_CHECKING:
    from remory.vault.vault import Vault
from remory.text.sentences import unbulleted_sentences

LONGEST_FRAGMENT = 600
MOST_FRAGMENTS = 40

_FILLER = frozenset(phrase_of("a an the also just really very"))


def already_distilled(connection: Connection, memories: Iterable[MemoryRecord]) -> set[int]:
    """Returns those that a distillation covers, even one that the owner forgot, which must not come back."""
    return set(
        column(
            connection,
            "SELECT provenance.source FROM provenance CROSS JOIN memory ON n = derived "
            "WHERE provenance.source IN (SELECT value FROM json_each(?)) AND origin IN (?, ?) AND kind = 'note' "
            "AND (status = 'active' OR reason = 'forgotten')",
            as_json(memory.n for memory in memories),
            DISTILLATION,
            DREAM,
        )
    )


def distilled_text(vault: "Vault", memories: Sequence[MemoryRecord], stop: threading.Event | None = None) -> str:
    """Returns the memories' statements without repeats, one a line, oldest first."""
    ordered = sorted(memories, key=lambda memory: (memory.time, memory.n))
    sentences = _without_repeats([each for memory in ordered for each in unbulleted_sentences(memory.text)])
    for text, covered in _by_model(vault, sentences, stop):
        if all(each in sentences for each in covered):
            place = sentences.index(covered[0])
            sentences = [*sentences[:place], text, *(each for each in sentences[place:] if each not in covered)]
    return "\n".join(f"- {sentence}" for sentence in sentences)


def _without_repeats(sentences: list[str]) -> list[str]:
    """Keeps one of each set of sentences with the same words.

    Word order counts: "Ann reviews Bob" does not repeat "Bob reviews Ann".
    """
    by_words = {}
    for sentence in sentences:
        words = tuple(word for word in phrase_of(sentence) if word not in _FILLER) or (sentence,)
        by_words[words, count_negations(sentence)] = sentence
    return list(by_words.values())


def _by_model(vault: "Vault", sentences: list[str], stop: threading.Event | None) -> list[tuple[str, list[str]]]:
    """Each statement that the notes bear out, with the sentences that it stands for."""
    chat, notes = vault.service(Chat), list(map(Cited, sentences))
    try:
        lines = joined(chat.writer(stop), notes) if chat.can("distil") else []
    except ModelError:
        return []
    return [(line.text, [each.text for each in line.sources]) for line in lines]
