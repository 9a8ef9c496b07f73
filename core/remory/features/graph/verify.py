"""Verifying the stored descriptions, names and claims against the memories' own words."""

from collections.abc import Iterator

from remory.features.graph import worker
from remory.features.graph.rows import normalised, readers_names
from remory.language.describe import IMPORTANCES
from remory.language.relations.findings import ANY_VALUE, Findings
from remory.language.relations.names import OWNER
from remory.language.relations.rules import read_memory
from remory.operations.backup import Problem
from remory.store import descriptions
from remory.store.database import Checkpoint, Connection, scalar
from remory.store.descriptions import Finding
from remory.store.records import MemoryRecord
from remory.store.verify.indexes import out_of_step
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.words import content_stems

_NOT_AS_WRITTEN = (TypeError, ValueError, AttributeError, OverflowError)
"""What a row that Remory did not write can raise."""
_MENTIONS = "SELECT entity, name, sort FROM mention WHERE memory = ? AND (by_model != 0) = ?"
# `dated` is left out: it follows the time zone that the computer had then.
_CLAIMS = "SELECT subject, attribute, value, object, change, quote FROM claim WHERE memory = ? AND (by_model != 0) = ?"
_UNREAD = "EXISTS (SELECT 1 FROM journal WHERE entity = 'memory' AND subject = memory.n AND journal.n > ?)"


def finding_problems(connection: Connection, checkpoint: Checkpoint) -> Iterator[Problem]:
    """Yields a problem for each memory whose description or graph rows do not follow from its text."""
    for memory in misdescribed(connection, checkpoint):
        yield out_of_step(memory.id, "has a description that its text does not bear out")
    for memory in misread_by_model(connection, checkpoint):
        yield out_of_step(memory.id, "has a model's facts in the graph that its text does not bear out")
    try:
        read_up_to = worker.read_up_to(connection)
    except _NOT_AS_WRITTEN:
        read_up_to = None
    if read_up_to is None or read_up_to > (scalar(connection, "SELECT max(n) FROM journal") or 0):
        yield Problem(check="indexes", kind="out_of_step", message="The graph has lost its place in the journal.")
        return
    for memory in _memories(connection, checkpoint, f"NOT {_UNREAD}", read_up_to):
        if not _is_as_the_rules_read_it(connection, memory):
            yield out_of_step(memory.id, "is not in the graph with the names and facts that it has")


def misdescribed(connection: Connection, checkpoint: Checkpoint) -> Iterator[MemoryRecord]:
    """Yields the memories whose text does not bear out their description.

    Descriptions outlive the rules that made them, so they are held to their quotes, and not made again.
    """
    for memory in _memories(connection, checkpoint, "n IN (SELECT memory FROM description)"):
        stored = connection.execute("SELECT topic, importance FROM description WHERE memory = ?", (memory.n,))
        try:
            found, text = descriptions.load_one(connection, memory.n), normalised(memory.text)
            importance = found.first("importance")
            is_sound = stored.fetchone() == (found.topic, importance and importance.value) and all(
                normalised(finding.quote) in text and _follows(finding, memory, text) for finding in found.findings
            )
        except _NOT_AS_WRITTEN:
            is_sound = False
        if not is_sound:
            yield memory


def _follows(finding: Finding, memory: MemoryRecord, text: str) -> bool:
    """Whether a finding's value follows from the text.

    The words of a topic, a gist and a question are in the keyword index, and are checked there.
    """
    if finding.aspect == "importance":
        return 0 <= float(finding.value) <= max(IMPORTANCES.values())
    if finding.aspect not in ("title", "keyword") or normalised(str(finding.value).removesuffix("…")) in text:
        return True
    return finding.by == "model" and content_stems(str(finding.value)) - STOP_CHARACTERS <= content_stems(memory.text)


def misread_by_model(connection: Connection, checkpoint: Checkpoint) -> Iterator[MemoryRecord]:
    """Yields the memories whose text does not bear out the names and claims that a model found."""
    by_model = (
        "n IN (SELECT memory FROM mention WHERE by_model != 0 UNION SELECT memory FROM claim WHERE by_model != 0)"
    )
    for memory in _memories(connection, checkpoint, by_model):
        names, claims = (connection.execute(sql, (memory.n, True)).fetchall() for sql in (_MENTIONS, _CLAIMS))
        keys = {None, *(key for key, _, _ in names)}
        try:
            quoted = [*(name for _, name, _ in names), *(words for claim in claims for words in (claim[2], claim[5]))]
            is_sound = all(_says(memory, words) for words in quoted)
        except _NOT_AS_WRITTEN:
            is_sound = False
        if not (is_sound and names and all({claim[0], claim[3]} <= keys for claim in claims)):
            yield memory


def _says(memory: MemoryRecord, words: str) -> bool:
    """Whether the memory holds these words. The graph spells out who "I" is, and that a team is one."""
    bare = normalised(words).removesuffix(" team").removesuffix("团队")
    return words in (OWNER, ANY_VALUE, memory.speaker) or bare in normalised(memory.text)


def _is_as_the_rules_read_it(connection: Connection, memory: MemoryRecord) -> bool:
    try:
        found = read_memory(memory, readers_names(connection, [memory.n]).get(memory.n))
    except _NOT_AS_WRITTEN:
        found = Findings()
    names = {(key, *named) for key, named in found.names.items()}
    claims = {(*claim[:5], claim.quote) for claim in found.claims}
    return [names, claims] == [set(connection.execute(sql, (memory.n, False))) for sql in (_MENTIONS, _CLAIMS)]


def _memories(
    connection: Connection, checkpoint: Checkpoint, where: str, *parameters: object
) -> Iterator[MemoryRecord]:
    sql = f"SELECT {', '.join(MemoryRecord._fields)} FROM memory WHERE {where} ORDER BY n"
    for row in connection.execute(sql, parameters):
        checkpoint()
        yield MemoryRecord(*row)
