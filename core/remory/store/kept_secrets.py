"""Finding and masking the secrets in the fields of a write."""

from collections.abc import Sequence
from typing import TypeVar

from remory.errors import InvalidInput
from remory.masking import mask, part_private
from remory.masking.access_codes import holds_access_code
from remory.masking.secrets import mask_chosen
from remory.operations.base import Arguments
from remory.operations.fields import PRIVATE
from remory.store.records import MemoryRecord, unpack

KEPT_SECRET = "kept-secret"
"""In format 1, the tag of a memory that held a secret on purpose."""

_TEXTS = ("text", "title", "topic", "cue", "path", "note", "relation", "anchor", "task")
_REQUIRED = ("text", "path", "relation")
_LISTS = ("tags", "keywords")

_ArgumentsT = TypeVar("_ArgumentsT", bound=Arguments)


def masked_arguments(request: _ArgumentsT, edited: Sequence[MemoryRecord] = ()) -> tuple[_ArgumentsT, list[str]]:
    """The request without its secrets and private spans, and their kinds.

    The spans of a write into the scope private are spared. `edited` are the memories that it changes.
    """
    is_private = (getattr(request, "scope", None) or (edited and edited[0].scope)) == PRIVATE
    kinds: dict[str, None] = {}

    def decide(secret: str, kind: str) -> bool:
        kinds[kind] = None
        return True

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


def holds_secret(request: Arguments) -> bool:
    """Whether a field holds a key, a password, a PIN or the like. A title may say what the number in the text is."""
    title, text = (getattr(request, name, None) or "" for name in ("title", "text"))
    texts = [value for name, value in request if value and name in _TEXTS] + [f"{title}: {text[:200]}"] * bool(title)
    texts += [word for name, value in request if value and name in _LISTS for word in value]
    return any(holds_access_code(each) or mask(each) != each for each in texts)


def was_kept_secret(memory: MemoryRecord) -> bool:
    """Whether format 1 held it for the owner alone: it has the tag of a kept secret, or a private span."""
    texts = [*(getattr(memory, name, None) for name in _TEXTS), *unpack(memory.tags), *unpack(memory.keywords)]
    return KEPT_SECRET in unpack(memory.tags) or any(part_private(text).kinds for text in texts if text)
