"""What a task works with: a way to ask the chat model, and the one check on what it writes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from remory.base.locale import Language
from remory.features.chat.tasks import question_for
from remory.language.grounding import Cited
from remory.models.prompt import Question
from remory.operations.models import ChatTask
from remory.store.records import MemoryRecord
from remory.text.words import language_of
from remory.vault.grounding import why_ungrounded
from remory.vault.vault import Vault

Source = MemoryRecord | Cited


@dataclass(frozen=True)
class Writer:
    """Not for use in a transaction."""

    vault: Vault
    send: Callable[[ChatTask, Language, Question], Any]

    def ask(self, task: ChatTask, about: str, **material: str) -> Any:
        """Returns the answer for text in the language of `about`: JSON of the task's shape, which may be false."""
        language = language_of(about)
        return self.send(task, language, question_for(task, language, material, self.vault.home.folder))

    def passes(self, text: str, sources: Sequence[Source], *, names: Sequence[str] = (), asserts: bool = True) -> bool:
        return why_ungrounded(self.vault, text, sources, names=names, asserts=asserts) is None
