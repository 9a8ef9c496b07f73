"""Finding a memory's rivals: the memories that conflict with it or repeat it."""

from collections.abc import Callable, Iterable, Sequence
from weakref import WeakKeyDictionary

from remory.base.clock import DAY
from remory.errors import ModelError
from remory.features.review.candidates import KINDS, candidates, closest
from remory.features.review.proposals import oldest_first
from remory.language.speech_acts import only_asks
from remory.language.statements.clauses import ParsedText
from remory.language.statements.reader_verdict import Case, judge
from remory.language.statements.verdict import Verdict, compare_parsed
from remory.models.base import Embedder
from remory.operations.fields import PRIVATE
from remory.store import extracted_facts
from remory.store.database import Connection, column
from remory.store.origins import DREAM, EXTRACTION, is_own_output, is_owners_words
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.chunks import Vector
from remory.text.front_matter import date_in_name
from remory.vault.vault import Vault

_MOST_EMBEDDINGS, _MOST_FOR_READER = 4, 3
_STATED_BY_A_DREAM = ("fact", "decision", "preference", "profile", "event")
_MOST_CHARACTERS_READ = 12_000
_MOST_OF_ITS_ANCHOR = 16
_MOST_KNOWN_VECTORS = 2000
_PLAIN_CONFLICT = 0.9  # the confidence of a denial, or of an announced change
# The same values come up again and again. They are kept by hash, so that no word outlives its memory.
_KNOWN_VECTORS: WeakKeyDictionary[Embedder, dict[int, Vector]] = WeakKeyDictionary()


def is_statement(memory: MemoryRecord) -> bool:
    """Whether a later memory could make it wrong.

    Messages, logs and a journal's entries record what was said or done, which no later statement makes wrong.
    """
    is_journal = memory.conversation and any(date_in_name(name or "") for name in (memory.topic, memory.title))
    is_approved = memory.origin == DREAM and memory.kind in _STATED_BY_A_DREAM
    return memory.kind in KINDS and (is_approved or not is_own_output(memory)) and not is_journal


def have_one_subject(memories: Iterable[MemoryRecord]) -> bool:
    """Whether they have at most one anchor among them. Two tickets may be in the same state, or in opposite ones."""
    return len({memory.anchor for memory in memories if memory.anchor}) <= 1


def rivals(
    vault: Vault, memory: MemoryRecord, read: Callable[[str], ParsedText] = ParsedText
) -> list[tuple[MemoryRecord, Verdict]]:
    """The live statements of its scope that oppose or repeat it, best first. Not for use in a transaction."""
    if not is_statement(memory) or memory.scope == PRIVATE:
        return []
    numbers = candidates(vault, memory, read(memory.text))
    with vault.database.read() as connection:
        numbers = list(dict.fromkeys([*_of_its_anchor(connection, memory), *numbers]))
        records = memories_by_number(connection, numbers)
        said = extracted_facts.last_said(connection, [memory, *records.values()])
    others = [
        other for other in filter(None, map(records.get, numbers)) if _are_comparable(memory, other, vault.clock())
    ]
    embed = _Embedder(vault)
    pairs: dict[int, tuple[ParsedText, ParsedText, Verdict]] = {}
    reversed_pairs: set[int] = set()
    budget = _MOST_CHARACTERS_READ
    for other in others:
        if budget <= 0 and len(other.text) > ParsedText.SENTENCE:
            continue
        vault.yield_to_reads()
        budget -= min(len(other.text), ParsedText.MOST_CHARACTERS)
        are_notes = memory.origin == other.origin == EXTRACTION
        ordered = sorted((memory, other), key=lambda each: (said[each.n] if are_notes else each.time, each.n))
        if ordered != oldest_first(ordered):
            reversed_pairs.add(other.n)
        old, new = (
            read(each.text) if memory.speaker == other.speaker else ParsedText(each.text, each.speaker)
            for each in ordered
        )
        pairs[other.n] = old, new, embed.judge(old, new)
    verdicts = {n: verdict for n, (_, _, verdict) in pairs.items()} | _by_reader(vault, memory, records, pairs)
    # Notes are judged in the order in which they were last said, but a question has them oldest first.
    for n in reversed_pairs:
        if disputed := verdicts[n].disputed:
            verdicts[n] = verdicts[n]._replace(disputed=(disputed[1], disputed[0]))
    found = [(records[n], verdict) for n, verdict in verdicts.items() if _may_hold(verdict, memory, records[n])]
    with vault.database.read() as connection:
        found = [(other, verdict) for other, verdict in found if not _were_both_kept(connection, memory, other)]
    return sorted(found, key=lambda rival: (-rival[1].confidence, -rival[0].time, -rival[0].n))


def _by_reader(
    vault: Vault,
    memory: MemoryRecord,
    records: dict[int, MemoryRecord],
    pairs: dict[int, tuple[ParsedText, ParsedText, Verdict]],
) -> dict[int, Verdict]:
    """Returns the reader's verdicts on what the rules found and on the closest.

    Without it the rules' verdicts stand.
    """
    if not (reader := vault.models.reader) or not pairs:
        return {}
    pairs = {n: pair for n, pair in pairs.items() if records[n].speaker == memory.speaker}
    suspects = [n for n, (_, _, verdict) in pairs.items() if verdict.relation != "compatible"]
    # A document's sections are many, and lean on their surroundings.
    stated = [records[n] for n in pairs if not (memory.conversation or records[n].conversation)]
    close = dict.fromkeys(suspects, 0.0) | (closest(vault, memory, stated, _MOST_FOR_READER) if stated else {})
    try:
        return dict(zip(close, judge(reader, [Case(*pairs[n], close[n]) for n in close]), strict=True))
    except ModelError:
        vault.checkpoint()  # if the vault is closing, the work is left for next time
        return {}


def _may_hold(verdict: Verdict, memory: MemoryRecord, other: MemoryRecord) -> bool:
    """Whether the verdict makes them rivals. What an assistant once found, and what one turn says, outdate nothing.

    A doubtful conflict with a doubtful note is seldom worth a question.
    """
    if verdict.relation != "conflict":
        same_role = is_owners_words(memory) == is_owners_words(other)
        return verdict.relation != "compatible" and same_role
    is_asked = only_asks(memory.text) or only_asks(other.text)
    is_doubtful = (is_asked or not verdict.is_sure) and verdict.confidence < _PLAIN_CONFLICT
    if is_doubtful and (extracted_facts.is_unsure(memory) or extracted_facts.is_unsure(other)):
        return False
    are_one_turn = memory.origin == other.origin == EXTRACTION and memory.time == other.time
    return not are_one_turn and is_owners_words(memory) and is_owners_words(other)


def _were_both_kept(connection: Connection, *pair: MemoryRecord) -> bool:
    """Whether the owner undid a revision of them, which is to answer that both stand."""
    return max(extracted_facts.put_back_at(connection, each) for each in pair) >= max(each.created for each in pair)


def _of_its_anchor(connection: Connection, memory: MemoryRecord) -> list[int]:
    """Returns the latest memories with the same anchor, which other anchors' like words may crowd out of the
    candidates.
    """
    if not memory.anchor:
        return []
    sql = (
        "SELECT n FROM memory WHERE anchor = ? AND +scope = ? AND +status = 'active' AND n != ? ORDER BY n DESC LIMIT ?"
    )
    return column(connection, sql, memory.anchor, memory.scope, memory.n, _MOST_OF_ITS_ANCHOR)


def _are_comparable(memory: MemoryRecord, other: MemoryRecord, now: int) -> bool:
    if not is_statement(other) or not other.is_live(now) or not have_one_subject((memory, other)):
        return False
    return not (memory.kind == other.kind == "event" and abs(memory.time - other.time) >= DAY // 24)


class _Embedder:
    """Compares texts with a limited number of calls to the embedder.

    The rules do without it when it is spent, absent or failing.
    """

    def __init__(self, vault: Vault) -> None:
        self._embedder = vault.models.embedder if vault.embedding.can_run else None
        self._calls_left = _MOST_EMBEDDINGS
        self._index = vault.index

    def judge(self, old: ParsedText, new: ParsedText) -> Verdict:
        if self._embedder and self._calls_left > 0:
            try:
                return compare_parsed(old, new, self._likeness)
            except ModelError:
                self._calls_left = 0
        return compare_parsed(old, new)

    def _likeness(self, first: str, second: str) -> float:
        ours, theirs = self._embed((first, second))
        return self._index.space.likeness(float(ours @ theirs))

    def _embed(self, texts: Sequence[str]) -> list[Vector]:
        assert self._embedder
        self._calls_left -= 1
        known = _KNOWN_VECTORS.setdefault(self._embedder, {})
        found = {text: known.get(hash(text)) for text in texts}
        if missing := [text for text, vector in found.items() if vector is None]:
            if len(known) > _MOST_KNOWN_VECTORS:
                known.clear()
            for text, chunks in zip(missing, self._embedder.embed_texts(missing), strict=True):
                found[text] = known[hash(text)] = chunks[0].vector
        return [vector for text in texts if (vector := found[text]) is not None]
