"""Telling Remory's own output from what people and agents stored, so that it is never evidence again."""

from remory.store.records import MemoryRecord

EXTRACTION = "extraction"
"""A person's own statement, extracted from a message. It stands for that message, so it is no echo."""
DREAM = "dream"
DISTILLATION = "distillation"

OWN_OUTPUT = f"(origin IN ('{DREAM}', '{DISTILLATION}') OR kind IN ('insight', 'handoff'))"
"""SQL for `is_own_output`."""


def is_own_output(memory: MemoryRecord) -> bool:
    return memory.origin in (DREAM, DISTILLATION) or memory.kind in ("insight", "handoff")
