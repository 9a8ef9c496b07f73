"""What a question's card shows, worked out off the GUI thread."""

from dataclasses import dataclass

from PySide6.QtCore import QCoreApplication

from remory.operations.memories import Memory
from remory.operations.review import Question
from remory_desktop.review.diff import DiffSpan, marked

translate = QCoreApplication.translate

_MOST_SIDES = 4
_MOST_CHARACTERS_SENT = 4000


@dataclass(frozen=True)
class CardText:
    caption: str
    pieces: list[DiffSpan]
    memory: Memory | None = None
    shows_origin: bool = True

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def is_cut(self) -> bool:
        """Whether this is only the start of a long text. Editing it would lose the rest."""
        return self.memory.truncated if self.memory else len(self.text) == _MOST_CHARACTERS_SENT


@dataclass(frozen=True)
class CardContent:
    question: Question
    sides: list[CardText]
    proposal: CardText | None
    sources: list[CardText]
    """Shown under the answers, since there may be many."""
    replaces_sources: bool


def content_of(question: Question) -> CardContent:
    """Returns what the card shows for a question, which must have been read with its detail."""
    memories, effects = question.memories, question.options[0].effects
    if question.kind == "approval":
        return _approval(question)
    if question.kind == "proposal":
        return _dreamt(question)
    proposal = _proposal(question)
    if question.kind in ("conflict", "merge"):
        # Newest first, as the answers are.
        parts = _compared(memories[::-1])
        sides, sources = (parts, []) if len(parts) <= _MOST_SIDES else ([], parts)
    else:
        # With no new text to show, the question is about a memory itself.
        first = len(effects) if proposal is None else int(question.kind == "keywords")
        sides = [CardText(translate("card_content", "Memory"), [(each.text, False)], each) for each in memories[:first]]
        sources = [CardText("", [(each.text, False)], each) for each in memories[first:]]
    retired = {each.id for effect in effects if effect.action in ("supersede", "merge") for each in effect.before}
    replaces_sources = all(each.memory and each.memory.id in retired for each in sources)
    return CardContent(question, sides, proposal, sources, replaces_sources)


def _approval(question: Question) -> CardContent:
    """Shows the memories as they are, and the agent's text with what differs marked."""
    old = [each.text for each in question.memories]
    written = (each.text for effect in question.options[0].effects for each in effect.after)
    new = [text for text in dict.fromkeys(written) if text not in old]
    now, proposed = translate("card_content", "Now"), translate("card_content", "Proposed")
    sides = [CardText(now, _marked_if_any(each.text, new), each) for each in question.memories]
    proposal = CardText(proposed, _marked_if_any("\n\n".join(new), old)) if new else None
    return CardContent(question, sides, proposal, [], replaces_sources=False)


def _dreamt(question: Question) -> CardContent:
    """Shows what an agent's proposal would retire, its text, and its sources with who said each."""
    retired = {each.id for effect in question.options[0].effects for each in effect.before}
    speakers = {"user": translate("card_content", "You"), "assistant": translate("card_content", "Assistant")}
    sides, sources = [], []
    for memory in question.memories:
        if memory.id in retired:
            sides.append(CardText(translate("card_content", "Now"), [(memory.text, False)], memory))
        else:
            is_heard = memory.kind == "message" and not memory.origin.startswith("agent:")
            speaker = speakers.get(memory.role or "", "") if is_heard else ""
            sources.append(CardText(speaker, [(memory.text, False)], memory, shows_origin=not speaker))
    return CardContent(question, sides, _proposal(question), sources, replaces_sources=False)


def _marked_if_any(text: str, others: list[str]) -> list[DiffSpan]:
    return marked(text, others) if others else [(text, False)]


def _compared(memories: list[Memory]) -> list[CardText]:
    newest, *older = (each.text for each in memories)
    captions = [translate("card_content", "Newer"), translate("card_content", "Older")] if len(older) == 1 else []
    return [
        CardText(captions[place] if captions else "", marked(each.text, [newest] if place else older), each)
        for place, each in enumerate(memories)
    ]


def _proposal(question: Question) -> CardText | None:
    for effect in question.options[0].effects:
        if effect.action in ("create", "merge"):
            is_merge = question.kind == "merge"
            caption = translate("card_content", "Once merged") if is_merge else translate("card_content", "Proposed")
            return CardText(caption, [(effect.after[0].text, False)])
        if question.kind == "keywords" and effect.action == "edit":
            added = [word for word in effect.after[0].keywords if word not in effect.before[0].keywords]
            return CardText(translate("card_content", "New keywords"), [(", ".join(added), False)])
    return None
