"""The handlers of boot, draft_boot and priorities: the memories that are in every context, and drafting them."""

from collections.abc import Sequence
from typing import NamedTuple

from remory.errors import InvalidInput, ModelError, NotFound
from remory.features.chat import Chat
from remory.features.chat.conclusions import summary_of
from remory.features.memories.paths import path_view
from remory.features.memories.views import memory_view
from remory.features.recall.searching import log_read
from remory.language.grounding import Cited
from remory.masking import screened
from remory.operations.fields import EVERY_PROJECT
from remory.operations.paths import (
    Boot,
    BootDraft,
    BootSlot,
    BootSlots,
    DraftBoot,
    Priorities,
    PriorityBudget,
    PriorityBudgets,
)
from remory.phrase import Phrase
from remory.store import boot
from remory.store.database import column
from remory.store.disputes import disputes
from remory.store.editing import PIN_LIMITS, pinned
from remory.store.origins import OWN_OUTPUT
from remory.store.records import LIVE, MemoryRecord, as_json, select
from remory.store.settings import PRIORITY_BUDGET
from remory.text.words import one_line
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_NOTE_CHARACTERS = 300
_MOST_STATEMENTS = 10
_MOST_SOURCES = 25


@handles(Boot)
def boot_slots(call: Call, request: Boot) -> BootSlots:
    call.caller.require_scope(boot.BOOT_SCOPE)
    with call.read() as connection:
        stored = boot.boot_memories(connection, call.now)
        if call.caller.agent:
            paths = [*boot.SHARED_PATHS, boot.path_for_agent(call.caller.agent)]
        else:
            agents = column(connection, "SELECT name FROM agent WHERE NOT revoked ORDER BY name")
            paths = list(dict.fromkeys([*boot.SHARED_PATHS, *map(boot.path_for_agent, agents), *stored]))
        views = {path: memory_view(call, connection, stored[path]) for path in paths if path in stored}
    if not call.caller.is_owner:
        log_read(call, None, [], [stored[path] for path in views])
    return BootSlots(
        slots=[BootSlot(path=path, purpose=_subject_of(path).purpose, memory=views.get(path)) for path in paths]
    )


@handles(DraftBoot)
def draft_boot(call: Call, request: DraftBoot) -> BootDraft:
    if not boot.is_boot_path(path := request.path):
        raise InvalidInput(
            "{path} is no boot memory.",
            "Name {shared_paths} or boot/agent/NAME.",
            path=path,
            shared_paths=", ".join(boot.SHARED_PATHS),
        )
    call.caller.require_scope(boot.BOOT_SCOPE)
    memories, notes = _draft_sources(call, path), screened(request.notes or "")
    if not memories and not notes:
        raise NotFound(
            "There is nothing yet to draft {path} from.", "Give `notes`, or remember some preferences.", path=path
        )
    made = draft(call.vault.service(Chat), _subject_of(path), notes, memories)
    sources = list(dict.fromkeys(each for cited in made.statements.values() for each in cited if each))
    log_read(call, None, [], sources)
    text = "\n".join(f"- {statement}" for statement in made.statements)
    return BootDraft(path=path, text=text, sources=[each.id for each in sources], model=made.model, notice=made.notice)


@handles(Priorities)
def priorities(call: Call, request: Priorities) -> PriorityBudgets:
    budgets = []
    with call.read() as connection:
        if request.scope:
            scopes = [call.named_scope(connection, request.scope)]
        else:
            sql = f"SELECT DISTINCT scope FROM memory INDEXED BY memory_pinned WHERE priority < 2 AND {LIVE}"
            every = (GLOBAL, call.project(connection), *call.caller.scopes, *column(connection, sql, call.now))
            scopes = [
                each for each in dict.fromkeys(every) if each and each != EVERY_PROJECT and call.caller.may_see(each)
            ]
        for scope in scopes:
            for priority, limit in PIN_LIMITS.items():
                held = [path_view(each) for each in pinned(connection, scope, priority, call.now)]
                budgets.append(
                    PriorityBudget(scope=scope, priority=priority, used=len(held), limit=limit, memories=held)
                )
    return PriorityBudgets(budgets=budgets, enforced=call.vault.settings[PRIORITY_BUDGET])


class _Subject(NamedTuple):
    purpose: str
    kinds: tuple[str, ...]
    """The memories that a draft draws on, the most telling kind first."""


_SUBJECTS = {
    "boot/agent": _Subject("How every agent should work: rules and habits", ("procedure", "preference", "decision")),
    "boot/soul": _Subject("How agents should speak and behave: tone and manner", ("preference",)),
    "boot/user": _Subject("Who the user is, and what they prefer", ("profile", "preference", "fact")),
}


def _subject_of(path: str) -> _Subject:
    own = _Subject(f"What only the agent {path.rpartition('/')[2]} needs to know", _SUBJECTS["boot/agent"].kinds)
    return _SUBJECTS.get(path, own)


class _Draft(NamedTuple):
    statements: dict[str, list[MemoryRecord | None]]
    """Each with its sources. None is one of the caller's own notes."""
    model: str | None = None
    notice: str | None = None


def draft(chat: Chat, subject: _Subject, own_notes: str, memories: Sequence[MemoryRecord]) -> _Draft:
    """Has the chat model draft a boot memory from the notes. Lists the notes instead if that fails."""
    notes: dict[str, MemoryRecord | None] = {
        one_line(line, _NOTE_CHARACTERS): None for line in own_notes.splitlines() if line.strip()
    }
    notes |= {one_line(memory.text, _NOTE_CHARACTERS): memory for memory in memories}
    try:
        lines = summary_of(chat.writer(), subject.purpose, [Cited(note) for note in notes])
    except ModelError as error:
        cause = error.message
    else:
        if lines:
            return _Draft({line.text: [notes[each.text] for each in line.sources] for line in lines}, chat.name)
        cause = "The chat model wrote nothing that the memories bear out."
    listed = {note: [memory] for note, memory in list(notes.items())[:_MOST_STATEMENTS]}
    return _Draft(listed, notice=Phrase("{cause} So this draft only lists what is known.", cause=cause))


def _draft_sources(call: Call, path: str) -> list[MemoryRecord]:
    """Returns the memories to draft from: global ones, which every reader may see. An agent's own must name it."""
    name = "" if path in boot.SHARED_PATHS else path.rpartition("/")[2].replace("-", " ")
    where = (
        f"scope = ?1 AND {LIVE.replace('?', '?2')} AND kind IN (SELECT value FROM json_each(?3)) AND NOT {OWN_OUTPUT} "
        "AND (?4 = '' OR instr(replace(lower(text), '-', ' '), ?4)) "
        "ORDER BY instr(?3, kind), priority, importance DESC, occurrences DESC, n DESC LIMIT ?5"
    )
    with call.read() as connection:
        kinds = as_json(_subject_of(path).kinds)
        found = select(connection, MemoryRecord, where, boot.BOOT_SCOPE, call.now, kinds, name, 2 * _MOST_SOURCES)
        disputed = disputes(connection, (each.n for each in found), call.now, call.caller.may_see)
    usable = (each for each in found if not (boot.is_boot(each) or each.n in disputed))
    return list(usable)[:_MOST_SOURCES]
