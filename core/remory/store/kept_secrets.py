"""Masking the fields of a write, and the secrets that the owner stores on purpose."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from remory.errors import InvalidInput
from remory.masking import part_private
from remory.masking.secrets import mask_chosen
from remory.operations.base import Arguments
from remory.operations.fields import PRIVATE
from remory.store.records import MemoryRecord, pack, unpack

KEPT_SECRET = "kept-secret"
"""The tag of a memory that holds a secret on purpose. As a tag it is versioned, undone and listed like any other."""

_TEXTS = ("text", "title", "topic", "cue", "path", "note", "relation", "anchor", "task")
_REQUIRED = ("text", "path", "relation")
_LISTS = ("tags", "keywords")

_ArgumentsT = TypeVar("_ArgumentsT", bound=Arguments)


def keeps_secret(memory: MemoryRecord) -> bool:
    return KEPT_SECRET in unpack(memory.tags)


def masked_arguments(request: _ArgumentsT, edited: Sequence[MemoryRecord] = ()) -> tuple[_ArgumentsT, list[str]]:
    """The request without its secrets and private spans, and their kinds.

    What the `edited` memories keep on purpose is spared, and so are the spans of a write into the scope private.
    """
    is_private = (getattr(request, "scope", None) or (edited and edited[0].scope)) == PRIVATE
    spared = {secret for memory in edited if keeps_secret(memory) for secret in _secrets_of(memory)}
    kinds: dict[str, None] = {}

    def decide(secret: str, kind: str) -> bool:
        if secret not in spared:
            kinds[kind] = None
        return secret not in spared

    def screen(text: str) -> str:
        if not is_private:
            text, _, span_kinds = part_private(text)
            kinds.update(dict.fromkeys(span_kinds))
        return mask_chosen(text, decide)

    fields: dict[str, object] = {}
    for name, value in request:
        if value and name in _TEXTS:
            fields[name] = screen(value)
            if name in _REQUIRED and not fields[name]:
                raise InvalidInput(
                    "All of `{name}` is private, so nothing was stored.",
                    "Leave something outside the <private> tags. The owner can keep it whole in the scope private.",
                    name=name,
                )
        elif value and name in _LISTS:
            fields[name] = list(filter(None, map(screen, value)))
    return (request.model_copy(update=fields) if kinds else request), list(kinds)


def hidden_in(request: Arguments) -> list[str]:
    """Returns what the private spans of a request hold."""
    texts = [value for name, value in request if value and name in _TEXTS]
    texts += [word for name, value in request if value and name in _LISTS for word in value]
    return [hidden for text in texts for hidden in part_private(text).hidden]


def tagged_by_secrets(memory: MemoryRecord) -> MemoryRecord:
    """Returns the memory with the `kept-secret` tag if it holds a secret, and without it if not."""
    holds_one = bool(_secrets_of(memory))
    if holds_one == keeps_secret(memory):
        return memory
    others = [tag for tag in unpack(memory.tags) if tag != KEPT_SECRET]
    return memory._replace(tags=pack([*others, KEPT_SECRET] if holds_one else others))


def _secrets_of(memory: MemoryRecord) -> set[str]:
    secrets: set[str] = set()

    def note(secret: str, kind: str) -> bool:
        secrets.add(secret)
        return False

    for text in _texts_of(memory):
        mask_chosen(text, note)
    return secrets


def _texts_of(memory: MemoryRecord) -> Iterator[str]:
    yield from filter(None, (getattr(memory, name, None) for name in _TEXTS))
    for name in _LISTS:
        yield from unpack(getattr(memory, name))
