"""The chat model's answer to a question, for `ask`."""

import threading
from collections.abc import Sequence

from remory.features.chat.conclusions import Written, answer_to
from remory.features.chat.service import Chat
from remory.store import withheld
from remory.store.records import MemoryRecord
from remory.vault.vault import Vault


def answer_from(
    vault: Vault, question: str, memories: Sequence[MemoryRecord], stop: threading.Event | None = None
) -> Written[MemoryRecord] | None:
    """Returns one sentence that answers the question, with the memories that it cites, or None if they hold no answer.

    The model is shown no private memory. Raises ModelError if it fails, or is not used for this task in this language,
    which `Chat.can("answer", question)` tells beforehand. Not for use in a transaction.
    """
    with vault.database.read() as connection:
        hidden = withheld.hidden_among(connection, [each.n for each in memories])
    shown = [each for each in memories if each.n not in hidden]
    return answer_to(vault.service(Chat).writer(stop), question, shown) if shown else None
