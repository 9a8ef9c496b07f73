"""Storing the notes that the reader took from a message."""

from typing import NamedTuple

from remory.base.clock import DAY, to_datetime
from remory.base.settings import Settings
from remory.features.chat.rewriting import leans_on_conversation, means_the_same_after
from remory.features.learning.settings import FACTS_FROM
from remory.language.note_taking import Note
from remory.language.own_words import speakers_words
from remory.language.preferences import is_about_another, is_about_one_project, is_for_every_project
from remory.store import editing, extracted_facts
from remory.store.database import Connection, scalar
from remory.store.extracted_facts import SURE_CONFIDENCE, TASK_DAYS, UNSURE_CONFIDENCE, WITHDRAWN
from remory.store.journal import Batch
from remory.store.origins import EXTRACTION, OWNERS_WORDS
from remory.store.records import MemoryRecord, new_id, select, with_text, wording_of
from remory.text.letter_case import corrects_case

# For each of the reader's labels: the kind of memory, and its importance. What was remembered on purpose has 0.5.
_STORED_AS = {
    "rule": ("preference", 0.45),
    "preference": ("preference", 0.45),
    "decision": ("decision", 0.45),
    "fact": ("fact", 0.45),
    "cause": ("fact", 0.4),
    "personal": ("profile", 0.4),
    "event": ("event", 0.35),
    "task": ("task", 0.4),
}
_ABOUT_THE_PERSON = ("preference", "personal", "event")
_LONGEST_TITLE = 80
_ORIGINS = {"transcripts": "origin IN ('capture', 'import')", "all": "TRUE", "none": "FALSE"}


class Exchange(NamedTuple):
    """A message with the turns that led to it."""

    message: MemoryRecord
    before: MemoryRecord | None
    """The assistant's turn that it answers."""
    request: MemoryRecord | None
    """The person's turn before that."""

    def leading_to(self, note: MemoryRecord) -> dict[MemoryRecord, str]:
        """Returns the turns before the note, each with its speaker's own words up to the note.

        There are none for a note that left its project, whose names stay there.
        """
        words = {turn: speakers_words(turn) for turn in (self.request, self.before, self.message) if turn}
        words[self.message] = words[self.message].partition(note.text)[0] if note.text in self.message.text else ""
        return words if note.scope == self.message.scope else {}


def yields_notes(settings: Settings) -> str:
    """SQL for the messages that notes may come from."""
    is_dialogue = f"role NOT NULL AND ({OWNERS_WORDS} OR lower(role) = 'assistant')"
    return f"(kind = 'message' AND {is_dialogue} AND {_ORIGINS[settings[FACTS_FROM]]})"


def may_change_anything(connection: Connection, message: MemoryRecord, notes: list[Note]) -> bool:
    """Whether storing these notes could add one or take one back. Never, once a note of the message was erased."""
    is_spent = scalar(connection, "SELECT 1 FROM spent_message WHERE message = ?", message.n)
    return not is_spent and bool(notes or extracted_facts.facts_of(connection, [message.n]))


def store_notes(batch: Batch, exchange: Exchange, notes: list[Note]) -> None:
    """Stores each note as a memory that cites the message, or strengthens the one that says the same.

    Reading a message again changes nothing, unless the reader has changed its mind.
    """
    for note in _reconcile(batch, exchange, notes):
        if (draft := _draft(batch, exchange, note)).has_expired(batch.now):
            continue
        rewritten = _rewritten_twins(batch, exchange, draft, note)
        twins = _same_wording(batch.connection, draft) + rewritten
        twin = next((each for each in twins if each.is_live(batch.now)), None)
        twin = twin or next((each for each in twins if not _may_be_said_anew(each, exchange.message)), None)
        if twin is None:
            _cite(batch.connection, batch.insert(draft), exchange, note, is_first=True)
        elif twin.origin == EXTRACTION:  # what somebody remembered on purpose must not go with a message
            is_repeat = not extracted_facts.has_heard(batch.connection, twin, exchange.message)
            is_correction = twin not in rewritten and _corrects_case(batch.connection, twin, draft)
            _cite(batch.connection, twin, exchange, note, is_first=False)
            if is_repeat and twin.is_live(batch.now):
                repeated = extracted_facts.strengthened(twin, draft)
                batch.edit(twin, with_text(repeated, draft.text) if is_correction else repeated)


def _reconcile(batch: Batch, exchange: Exchange, notes: list[Note]) -> list[Note]:
    """Returns the notes not yet stored, and takes back those stored before that the reader no longer finds."""
    connection, message = batch.connection, exchange.message
    drawn = extracted_facts.drawn_from(connection, message)
    left = list(notes)
    replaced = {quote for fact, quote in drawn if fact.reason == "replaced"}  # a part of one may have been spared
    for fact, quote in drawn:
        if extracted_facts.is_assistants(fact) != extracted_facts.is_assistants(message):
            continue  # the proposal behind a decision
        same = [note for note in notes if note.quote in quote or quote in note.quote]
        if fact.is_live(batch.now) and extracted_facts.is_untouched(connection, fact):
            if all(note.quote != quote and note.quote not in replaced for note in same):
                extracted_facts.take_back(batch, fact, message)
                continue
            if fact.confidence not in (SURE_CONFIDENCE, UNSURE_CONFIDENCE):  # drawn before there was a reader
                draft = _draft(batch, exchange, same[0])
                batch.edit(fact, fact._replace(kind=draft.kind, scope=draft.scope, confidence=draft.confidence))
        left = [note for note in left if note not in same]
    return left


def _corrects_case(connection: Connection, stored: MemoryRecord, draft: MemoryRecord) -> bool:
    """Whether the person now spells a word of a note otherwise. History is read newest first, so the time decides."""
    return (
        corrects_case(stored.text.rstrip(".。!"), draft.text.rstrip(".。!"))
        and not extracted_facts.is_assistants(draft)
        and draft.time >= extracted_facts.last_said(connection, [stored])[stored.n]
    )


def _same_wording(connection: Connection, draft: MemoryRecord) -> list[MemoryRecord]:
    bare = draft.text.rstrip(".。!！")
    wordings = [wording_of(bare + end) for end in ("", ".", "。", "!")]
    where = "wording IN (?, ?, ?, ?) AND +scope = ? ORDER BY n"
    return select(connection, MemoryRecord, where, *wordings, draft.scope)


def _rewritten_twins(batch: Batch, exchange: Exchange, draft: MemoryRecord, note: Note) -> list[MemoryRecord]:
    """Returns the rewritten notes that these words repeat. Said elsewhere, "it" may mean something else."""
    if not (note.accepted_by or leans_on_conversation(draft.text, draft.time)):
        return []
    conversation = list(exchange.leading_to(draft).values())
    return [
        each
        for each in extracted_facts.rewritten_from(batch.connection, draft.text, draft.scope)
        if each.reason == "forgotten" or means_the_same_after(each.text, draft.text, draft.time, conversation)
    ]


def _may_be_said_anew(twin: MemoryRecord, message: MemoryRecord) -> bool:
    """Whether the message may make a new note of an inactive memory's words.

    What was replaced may become true again. What was forgotten stays so.
    """
    if twin.reason in ("replaced", "expired", "done", "dropped") or twin.status == "active":
        return message.time > (twin.retired or twin.expires or 0)
    return twin.reason in (WITHDRAWN, "merged")


def _draft(batch: Batch, exchange: Exchange, note: Note) -> MemoryRecord:
    message, request = exchange.message, exchange.request
    kind, importance = _STORED_AS[note.label]
    said_next = message.text.partition(note.text)[2]
    is_widened = note.label in ("rule", "preference") and is_for_every_project(note.text, said_next)
    is_global = (is_widened or _is_personal(note, message)) and _is_the_owner_at_work(batch.connection, message)
    scope = "global" if is_global else message.scope
    is_titled = note.accepted_by and request and len(request.text) <= _LONGEST_TITLE and "\n" not in request.text
    return MemoryRecord(
        *(0, new_id(), kind, scope, EXTRACTION, message.time, batch.now, batch.now, note.text),
        expires=message.time + TASK_DAYS * DAY if kind == "task" else None,
        importance=importance,
        confidence=SURE_CONFIDENCE if note.is_sure or is_widened else UNSURE_CONFIDENCE,
        role="assistant" if extracted_facts.is_assistants(message) else None,
        speaker=message.speaker,
        wording=wording_of(note.text),
        title=request.text if request and is_titled else None,
    )


def _is_personal(note: Note, message: MemoryRecord) -> bool:
    is_personal = note.label in _ABOUT_THE_PERSON and not is_about_another(note.text)
    return is_personal and not is_about_one_project(note.text, message.scope.partition(":")[2])


def _is_the_owner_at_work(connection: Connection, message: MemoryRecord) -> bool:
    """Whether the message's scope came from the folder that the owner worked in.

    A scope that was chosen for it keeps its notes too.
    """
    sql = "SELECT 1 FROM project CROSS JOIN project_alias ON project_alias.project = n WHERE scope = ?"
    is_transcript = message.origin in ("capture", "import") and not message.speaker
    return is_transcript and bool(scalar(connection, sql, message.scope))


def _cite(connection: Connection, fact: MemoryRecord, exchange: Exchange, note: Note, *, is_first: bool) -> None:
    day = to_datetime(exchange.message.time).toordinal() if is_first else None
    extracted_facts.cite(connection, fact, exchange.message, note.quote, day)
    if note.accepted_by and exchange.before:
        extracted_facts.cite(connection, fact, exchange.before, note.text, None)
    if is_first and fact.title and exchange.request:
        editing.cite(connection, fact.n, [exchange.request.n])
