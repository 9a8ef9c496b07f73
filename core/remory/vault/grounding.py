"""Running the one check on a model's text, with the vault's reader."""

from collections.abc import Sequence

from remory.language.grounding import Cited, refusal
from remory.phrase import Phrase
from remory.store.records import MemoryRecord
from remory.vault.vault import Vault


def why_ungrounded(
    vault: Vault, text: str, sources: Sequence[MemoryRecord | Cited], *, names: Sequence[str] = (), asserts: bool = True
) -> Phrase | None:
    """Returns why the text cannot be drawn from the sources that it cites, or None if it passes.

    It may name the memories' projects and speakers, and `names`. Nothing passes without the reader, and a reader that
    fails raises ModelError. Not for use in a transaction.
    """
    if not (reader := vault.models.reader):
        return Phrase("The reader, which checks it, is not installed.")
    memories = [each for each in sources if isinstance(each, MemoryRecord)]
    known = {name for each in memories for name in (each.scope.partition(":")[2], each.speaker) if name}
    return refusal(
        text, [Cited(each.text, each.time) for each in sources], reader, names=[*known, *names], asserts=asserts
    )
