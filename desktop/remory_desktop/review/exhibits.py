"""What a question's card shows, worked out off the GUI thread."""

from dataclasses import dataclass

from PySide6.QtCore import QCoreApplication

from remory.operations.memories import Memory
from remory.operations.review import Question
from remory_desktop.review.difference import Piece, marked

translate = QCoreApplication.translate

_MOST_SIDES = 4
_MOST_CHARACTERS_SENT = 4000


@dataclass(frozen=True)
class Exhibit:
    caption: str
    pieces: list[Piece]
    memory: Memory | None = None

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def is_cut(self) -> bool:
        """Whether this is only the start of a long text. Editing it would lose the rest."""
        return self.memory.truncated if self.memory else len(self.text) >= _MOST_CHARACTERS_SENT


@dataclass(frozen=True)
class Case:
    question: Question
    sides: list[Exhibit]
    proposal: Exhibit | None
    sources: list[Exhibit]
    """Shown under the answers, since there may be many."""
    replaces_sources: bool


def case_of(question: Question) -> Case:
    """Returns what the card shows for a question, which must have been read with its detail."""
    memories, effects = question.memories, question.options[0].effects
    proposal = _proposal(question)
    if question.kind in ("conflict", "merge"):
        # Newest first, as the answers are.
        parts = _compared(memories[::-1])
        sides, sources = (parts, []) if len(parts) <= _MOST_SIDES else ([], parts)
    else:
        # With no new text to show, the question is about a memory itself.
        first = 1 if proposal is None or question.kind == "keywords" else 0
        sides = [Exhibit(translate("exhibits", "Memory"), [(each.text, False)], each) for each in memories[:first]]
        sources = [Exhibit("", [(each.text, False)], each) for each in memories[first:]]
    retired = {each.id for effect in effects if effect.action in ("supersede", "merge") for each in effect.before}
    replaces_sources = all(each.memory and each.memory.id in retired for each in sources)
    return Case(question, sides, proposal, sources, replaces_sources)


def _compared(memories: list[Memory]) -> list[Exhibit]:
    newest, *older = (each.text for each in memories)
    captions = [translate("exhibits", "Newer"), translate("exhibits", "Older")] if len(older) == 1 else []
    return [
        Exhibit(captions[place] if captions else "", marked(each.text, [newest] if place else older), each)
        for place, each in enumerate(memories)
    ]


def _proposal(question: Question) -> Exhibit | None:
    for effect in question.options[0].effects:
        if effect.action in ("create", "merge"):
            is_merge = question.kind == "merge"
            caption = translate("exhibits", "Once merged") if is_merge else translate("exhibits", "Proposed")
            return Exhibit(caption, [(effect.after[0].text, False)])
        if question.kind == "keywords" and effect.action == "edit":
            added = [word for word in effect.after[0].keywords if word not in effect.before[0].keywords]
            return Exhibit(translate("exhibits", "New keywords"), [(", ".join(added), False)])
    return None
