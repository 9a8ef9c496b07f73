"""Whose words a memory holds. Only the owner's may become rules, and Remory's own are never evidence again."""

from remory.store.records import MemoryRecord

EXTRACTION = "extraction"
"""A person's own statement, extracted from a message. It stands for that message, so it is no echo."""
DREAM = "dream"
DISTILLATION = "distillation"

OWN_OUTPUT = f"(origin IN ('{DREAM}', '{DISTILLATION}') OR kind IN ('insight', 'handoff'))"
"""SQL for `is_own_output`."""

USER, ASSISTANT = "user", "assistant"
TEMPLATE = "template"
"""The role of a command's or a skill's text, which a client sent in the owner's name."""
EXTERNAL = "external"
"""The role of mail, webhooks, web pages and other agents' messages."""
NOTICE = "notice"
"""The role of what a client reports in a prompt's place."""

REQUEST = "Request: "
"""Starts the line in which a handoff quotes the owner's first prompt."""

_OWNERS_ROLES = (USER, "human")
_RELAYED_ROLES = (TEMPLATE, EXTERNAL, NOTICE, "system", "developer", "tool", "function")
OWNERS_WORDS = f"(lower(coalesce(role, '{USER}')) IN {_OWNERS_ROLES})"
"""SQL for `is_owners_words`."""


def is_owners_words(memory: MemoryRecord) -> bool:
    """Whether the owner typed this turn, or the one that this note came from.

    True too of a memory without a role, which was stored on purpose. Any other role may be a stranger's name.
    """
    return (memory.role or USER).lower() in _OWNERS_ROLES


def is_relayed(memory: MemoryRecord) -> bool:
    """Whether nobody in the conversation said this turn. It can be searched for, but is never given unasked."""
    return (memory.role or "").lower() in _RELAYED_ROLES


def is_own_output(memory: MemoryRecord) -> bool:
    return memory.origin in (DREAM, DISTILLATION) or memory.kind in ("insight", "handoff")
