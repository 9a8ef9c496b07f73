"""Keeps open tasks true: says which branch each is on, and closes those that were done or dropped.

A task is a memory of kind `task`: the reader's note of what the person left for later, an item that an agent's task
list still had when its conversation stopped, or one that somebody remembered.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from remory.base.clock import DAY
from remory.features.capture.tool_signals import Signal
from remory.features.hooks.summary_rules import sentences, statements
from remory.features.recall.brief import EPISODE
from remory.language.own_words import speakers_words
from remory.language.speech_acts import is_order, is_question
from remory.store import editing
from remory.store.database import Connection, column, scalar
from remory.store.extracted_facts import TASK_DAYS, is_assistants
from remory.store.journal import Batch
from remory.store.journal_cursor import JournalCursor
from remory.store.origins import EXTRACTION, OWNERS_WORDS, is_owners_words
from remory.store.projects import branch_of
from remory.store.records import LIVE, MemoryRecord, as_json, select, select_one
from remory.text.patterns import regex
from remory.text.terms import HAN
from remory.text.words import content_terms, is_negated
from remory.vault.workers import Worker

_CURSOR = JournalCursor("tasks")
_ENTRIES_AT_ONCE = 2000
_MOST_TASKS, _MOST_TURNS, _READ_CHARACTERS = 200, 500, 4000
_MATCHING_SHARE = 0.6

# They say that something is to be done, and not what.
_FRAMING = regex(
    r"\b(?:tomorrow|tmrw|later|next(?: time| week| session)?|first|then|after|still|needs?|todo|let'?s|remind|remember"
    r"|begin|start|finish|do|add|write|fix|implement|make|build|must|gotta|will|monday|friday|morning)\b"
    r"|明天|下次|下周|回头|之后|记得|还没|还要|还得|需要|继续|[先再写做弄修改加]",
    re.IGNORECASE,
)
_DONE = regex(
    r"\b(?:done|finished|completed?|shipped|landed|merged|sorted|implemented|fixed|works now)\b"
    r"|\bnow (?!(?:i|ha|wa|fail|crashe|throw|break|hang|need|require|depend|remain|look|seem)s\b)[a-z]+s\b"
    r"|完成|搞定|[做写弄搞改]完|[做写修改弄]好了|上线了|(?<=\w\w)完了|事儿?结了",
    re.IGNORECASE,
)
_BARE_DONE = regex(
    r"(?:(?:ok|好的)\W+)?(?:(?:all )?done|finished|implemented|fixed"
    r"|(?:已经?)?(?:[做写修改弄][好完]|搞定|完成)了?)[.!,:。！，：]",
    re.IGNORECASE,
)
_DROPPED = regex(
    r"\b(?:forget(?: about)?|scrap|cancel(?:led)?|never ?mind|no longer need\w*|not (?:doing|needed)"
    r"|won'?t (?:do|be doing)|do(?:n'?t| not) (?:need|bother))\b(?<!n't forget)(?<!nt forget)"
    r"|不做了|不用[做写]|不需要了|算了|取消|砍掉",
    re.IGNORECASE,
)
_STRUCK_OFF = regex(
    r"\b(?:cross|strike|tick|scratch)(?: [\w-]+){0,3} off\b|\btake(?: [\w-]+){1,5} off (?:the|my|your) list\b"
    r"|划掉|勾掉",
    re.IGNORECASE,
)
_HEDGED = regex(r"\b(?:once|when|until|after|half|partly|almost|nearly|will)\b|一半|快|等", re.IGNORECASE)
_CLAUSE_BREAK = regex(rf"[,.，。] ?|(?<=[{HAN}]) (?=[{HAN}])")
_NOT_NOW = regex(
    r"\b(?:later|tomorrow|next|before|after|remind|remember|note|plan|to-?do)\b|明天|下[次周]|回头|之[前后]|记|计划|方案",
    re.IGNORECASE,
)
_BRANCH = regex(
    r"\bon (?:the )?branch `?([\w./-]*\w)|\bon (?:the )?`?([\w./-]+)`? branch\b|在 ?`?([\w./-]+?)`? ?分支",
    re.IGNORECASE | re.ASCII,
)
_NO_BRANCH_NAME = ("this", "that", "the", "a", "my", "your", "our", "same", "current", "new", "each", "every")


class Report(NamedTuple):
    """Words which say that some work was done or dropped."""

    outcome: Literal["done", "dropped"]
    text: str
    scope: str
    time: int


class TaskWorker(Worker):
    """Follows the journal: reads new turns against the open tasks, and a new task against the turns since."""

    name = "tasks"

    def pending(self) -> int:
        with self.vault.database.read() as connection:
            return 0 if self.is_stuck else _CURSOR.behind(connection)

    def step(self) -> bool:
        now = self.vault.clock()
        with self.vault.database.read() as connection:
            if not (page := _CURSOR.next_page(connection, _ENTRIES_AT_ONCE)):
                return False
            tasks = _open_tasks(connection, now)
            new = [task for task in tasks if task.n in page.memories and task.created == task.updated]
            turns = _turns_to_read(connection, page.memories, tasks, new)
            branches = {task: _branch(connection, task, now) for task in new if task.origin == EXTRACTION}
            obeyed = [report for turn in turns if (report := _request_met_by(connection, turn))]
        reports = [*(report for turn in turns for report in _reports_in(turn)), *obeyed]
        reports += filter(None, (_struck_off(turn, tasks) for turn in turns))
        if any(branches.values()) or any(_outcome(task, reports) for task in tasks):
            with self.vault.change(EPISODE, "tasks") as batch:
                for task in _open_tasks(batch.connection, now):
                    if (branch := branches.get(task)) and not task.title:
                        batch.edit(task, task._replace(title=_title(branch)))
                _close(batch, reports)
        with self.vault.database.write() as connection:
            _CURSOR.move(connection, page.end)
        return True


def follow_events(batch: Batch, handoff: MemoryRecord, conversation: str, events: Sequence[tuple[int, Signal]]) -> None:
    """Closes the tasks that a conversation's commits and task list completed, and opens those that it left."""
    connection, scope = batch.connection, handoff.scope
    left = {signal.subject: time for time, signal in events if signal.kind == "todo"}
    _close(
        batch, [Report("done", each.subject, scope, time) for time, each in events if each.kind in ("commit", "task")]
    )
    where = "n IN (SELECT derived FROM provenance WHERE source = ?) AND +kind = 'task'"
    for task in select(connection, MemoryRecord, where, handoff.n):
        # One that somebody has reworded or moved is theirs, and no longer follows the list.
        listed = _first_text(connection, task)
        is_off_list = left.pop(listed, None) is None and listed == task.text and task.scope == scope
        if is_off_list and task.is_live(batch.now) and task.origin == EPISODE:
            batch.edit(task, task.retire("dropped", batch.now))
    others = [task for task in _open_tasks(connection, batch.now) if task.scope == scope]
    title = _title(branch) if left and (branch := _checked_out(connection, conversation)) else None
    for text, time in left.items():
        if not any(_is_about(task.text, text) for task in others):
            draft = editing.blank(EPISODE, batch.now, scope, text)
            task = batch.insert(draft._replace(kind="task", time=time, title=title, expires=time + TASK_DAYS * DAY))
            editing.cite(connection, task.n, [handoff.n])


def _first_text(connection: Connection, task: MemoryRecord) -> str:
    sql = "SELECT before ->> 'text' FROM journal WHERE entity = 'memory' AND subject = ? ORDER BY n"
    return next(filter(None, column(connection, sql, task.n)), task.text)


def _open_tasks(connection: Connection, now: int) -> list[MemoryRecord]:
    numbers = "SELECT n FROM memory INDEXED BY memory_tasks WHERE kind = 'task' AND status = 'active'"
    return select(connection, MemoryRecord, f"n IN ({numbers}) AND +{LIVE} ORDER BY n DESC LIMIT {_MOST_TASKS}", now)


def _turns_to_read(
    connection: Connection, changed: list[int], tasks: list[MemoryRecord], new: list[MemoryRecord]
) -> list[MemoryRecord]:
    """Returns the turns that may close a task. History is read newest first, so a new task's may be stored already."""
    if not tasks:
        return []
    if new:
        first = "SELECT min(source) FROM provenance WHERE derived IN (SELECT value FROM json_each(?))"
        since = scalar(connection, first, as_json(task.n for task in new))
        changed = [*changed, *column(connection, f"SELECT n FROM memory WHERE n > ? LIMIT {10 * _MOST_TURNS}", since)]
    where = (
        "n IN (SELECT value FROM json_each(?)) AND +kind = 'message' AND +status = 'active' AND +time > ? "
        f"AND +scope IN (SELECT value FROM json_each(?)) ORDER BY time LIMIT {_MOST_TURNS}"
    )
    oldest = min(task.time for task in tasks)
    return select(connection, MemoryRecord, where, as_json(changed), oldest, as_json({task.scope for task in tasks}))


def _reports_in(turn: MemoryRecord) -> Iterator[Report]:
    if not ((by_owner := is_owners_words(turn)) or is_assistants(turn)):
        return
    words = speakers_words(turn, _READ_CHARACTERS)
    topics = {sentence: topic for topic, sentence in statements(words, by_user=by_owner)}
    for sentence, _ in sentences(words):
        for clause in re.split(r", but |, and |[;；]|，(?:但是?|不过)", sentence):
            if by_owner and _DROPPED.search(clause) and not is_question(clause):
                yield Report("dropped", clause, turn.scope, turn.time)
            elif (topics.get(sentence) == "change" or _DONE.search(clause)) and not _is_unfinished(clause):
                yield Report("done", clause, turn.scope, turn.time)


def _struck_off(turn: MemoryRecord, tasks: Sequence[MemoryRecord]) -> Report | None:
    """Reads "strike it off" as closing the one task that this sentence and the one before name most."""
    if not (is_owners_words(turn) and _STRUCK_OFF.search(turn.text, 0, _READ_CHARACTERS)):
        return None
    said = [sentence for sentence, _ in sentences(speakers_words(turn, _READ_CHARACTERS))]
    for before, sentence in pairwise(["", *said]):
        cue = _STRUCK_OFF.search(sentence)
        if not cue or is_negated(sentence[: cue.start()][-20:]) or _HEDGED.search(sentence) or is_question(sentence):
            continue
        words = content_terms(_FRAMING.sub(" ", f"{before} {sentence}"))
        earlier = (task for task in tasks if task.scope == turn.scope and task.time < turn.time)
        named = Counter({task.text: len(content_terms(task.text) & words) for task in earlier})
        (first, most), (_, second) = [*named.most_common(2), ("", 0), ("", 0)][:2]
        if most > second:
            return Report("done", first, turn.scope, turn.time)
    return None


def _request_met_by(connection: Connection, reply: MemoryRecord) -> Report | None:
    """Returns the request that a reply such as "Done." answers, since only the request names the work."""
    if not (is_assistants(reply) and _BARE_DONE.match(reply.text)):
        return None
    where = f"conversation = ? AND time < ? AND +status = 'active' AND {OWNERS_WORDS} ORDER BY time DESC"
    request = select_one(connection, MemoryRecord, where, reply.conversation, reply.time)
    asked = [sentence for sentence, _ in sentences(speakers_words(request, _READ_CHARACTERS))] if request else []
    if not request or len(asked) != 1 or is_negated(asked[0]) or _NOT_NOW.search(asked[0]):
        return None
    is_partial = any(topic == "open" for topic, _ in statements(reply.text[:_READ_CHARACTERS], by_user=False))
    return None if is_partial else Report("done", asked[0], reply.scope, request.time)


def _is_unfinished(clause: str) -> bool:
    is_open = any(topic == "open" for topic, _ in statements(clause, by_user=True))
    return is_open or bool(_HEDGED.search(clause)) or is_negated(clause) or is_question(clause) or is_order(clause)


def _close(batch: Batch, reports: Sequence[Report]) -> None:
    for task in _open_tasks(batch.connection, batch.now):
        # One that somebody has opened again stays open against what was said before.
        sql = "SELECT 1 FROM journal WHERE entity = 'memory' AND subject = ? AND before ->> 'status' = 'archived'"
        since = task.updated if scalar(batch.connection, sql, task.n) else 0
        if outcome := _outcome(task, (report for report in reports if report.time > since)):
            batch.edit(task, task.retire(outcome, batch.now))


def _outcome(task: MemoryRecord, reports: Iterable[Report]) -> str | None:
    later = (each for each in reports if each.scope == task.scope and each.time > task.time)
    return next((each.outcome for each in later if _is_about(task.text, each.text)), None)


def _is_about(task: str, text: str) -> bool:
    """Whether the text has most of the words that say what the task, or one of its clauses, is."""
    found = content_terms(text)
    clauses = (content_terms(_FRAMING.sub(" ", clause)) for clause in _CLAUSE_BREAK.split(task))
    wanted = max(clauses, key=len)
    return bool(wanted) and len(wanted & found) >= max(min(2, len(wanted)), _MATCHING_SHARE * len(wanted))


def _branch(connection: Connection, task: MemoryRecord, now: int) -> str | None:
    """Returns the branch that the task's conversation last named or, if that was just now, is on."""
    sql = "SELECT conversation FROM lifted CROSS JOIN memory ON n = message WHERE fact = ?"
    conversation = scalar(connection, sql, task.n)
    sql = "SELECT substr(text, 1, ?) FROM memory WHERE conversation = ? AND +status = 'active' ORDER BY time DESC"
    for text in column(connection, f"{sql} LIMIT 20", _READ_CHARACTERS, conversation):
        names = (str(next(filter(None, found))) for found in reversed(_BRANCH.findall(text)))
        if name := next((each for each in names if each.lower() not in _NO_BRANCH_NAME), None):
            return name
    return _checked_out(connection, conversation) if now - task.time < DAY else None


def _checked_out(connection: Connection, conversation: str) -> str | None:
    folder = scalar(connection, "SELECT folder FROM conversation_folder WHERE conversation = ?", conversation)
    return branch_of(Path(folder)) if folder else None


def _title(branch: str) -> str:
    return f"On {branch[:70]}"
