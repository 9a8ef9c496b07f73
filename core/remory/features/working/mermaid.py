"""A task's references as a Mermaid flowchart."""

from collections.abc import Sequence
from typing import NamedTuple

from remory.features.working.reference_store import marker


class Step(NamedTuple):
    id: str
    title: str
    follows: list[str] | None
    """None to follow the step before it."""


def label(text: str) -> str:
    """Mermaid reads quotes, markup, icons, formulae and directives in a label, so only letters stay as they are."""
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    escaped = "".join(each if each.isalnum() or each in " ,.-_/" else f"#{ord(each)};" for each in line)
    # Even in quotes, its lexer takes any line with "direction TB" for that statement.
    return escaped.replace("direction ", "direction#32;")


def flowchart(steps: Sequence[Step]) -> str:
    drawn = {step.id for step in steps}
    nodes = [f'    r{step.id}["{label(step.title)}<br>{label(marker(step.id))}"]' for step in steps]
    edges = [
        f"    r{earlier} --> r{step.id}"
        for place, step in enumerate(steps)
        for earlier in step.follows or ([steps[place - 1].id] if place else [])
        if earlier in drawn
    ]
    return "\n".join(["flowchart TD", *nodes, *edges])
