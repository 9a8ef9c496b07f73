"""Turning an episode into its handoff: one memory for a conversation, kept up to date."""

import re
from itertools import pairwise
from typing import NamedTuple

from remory.base.clock import DAY
from remory.features.capture import event_log
from remory.features.capture.ingest import CAPTURE
from remory.features.hooks import tasks
from remory.features.hooks.settings import HANDOFF_DAYS
from remory.features.hooks.summary import Summary, summarise
from remory.features.recall.brief import ASIDE_IMPORTANCE, EPISODE, OPEN_ITEMS, is_aside
from remory.language.speech_acts import is_correction, is_question
from remory.store.database import Connection, column, scalar
from remory.store.extracted_facts import is_assistants
from remory.store.journal import Batch
from remory.store.origins import OWNERS_WORDS, REQUEST, is_owners_words
from remory.store.records import DEFAULT_IMPORTANCE, LIVE, MemoryRecord, as_json, new_id, select, select_one, wording_of
from remory.store.withheld import HIDDEN
from remory.text.sentences import sentences_of
from remory.text.words import content_terms, is_negated
from remory.vault.vault import Vault

_KEPT_IN_A_SCOPE = 3
_FIRST_TURNS, _LAST_TURNS = 20, 300
_CONFIDENCE = 0.6
_PROMPTS_IN_AN_ASIDE, _EVENTS_IN_AN_ASIDE = 3, 4
_REJECTING_CHARACTERS = 200
_ACTIVE_IN_SCOPE = "kind = 'handoff' AND status = 'active' AND scope = ?"


class Episode(NamedTuple):
    """One conversation within one scope. `pending` counts the news since its handoff was last written."""

    n: int
    conversation: str
    scope: str
    client: str
    active: int
    since: int
    pending: int
    handoff: int | None


def due_episodes(connection: Connection, idle_since: int, conversation: str | None = None) -> list[Episode]:
    """Returns the pending episodes that have ended or fallen silent, oldest first."""
    rows = connection.execute(
        f"SELECT {', '.join(Episode._fields)} FROM episode WHERE pending > 0 AND (ended >= active OR active <= ?) "
        "AND conversation = coalesce(?, conversation) ORDER BY active",
        (idle_since, conversation),
    )
    return [Episode(*row) for row in rows.fetchall()]


def latest_pending(connection: Connection, scope: str, other_than: str) -> list[Episode]:
    """Returns a scope's latest pending episodes, ended or not, oldest first."""
    rows = connection.execute(
        f"SELECT {', '.join(Episode._fields)} FROM episode WHERE pending > 0 AND scope = ? AND conversation != ? "
        "ORDER BY active DESC LIMIT ?",
        (scope, other_than, _KEPT_IN_A_SCOPE),
    )
    return [Episode(*row) for row in reversed(rows.fetchall())]


def write_handoff(vault: Vault, episode: Episode) -> None:
    """Summarises the episode, and creates, updates or retires its handoff."""
    days, now = vault.settings[HANDOFF_DAYS], vault.clock()
    with vault.database.read() as connection:
        before = select_one(connection, MemoryRecord, "n = ?", episode.handoff)
        own = before if before and _is_untouched(connection, before) else None
        # A handoff that someone has edited or forgotten is theirs. A new one covers only what came after it.
        since = before.time if before and not own else episode.since
        turns = _turns(connection, episode, since, now)
        events = event_log.events_since(connection, episode.conversation, episode.scope, since)
        sql = f"SELECT text FROM memory WHERE {_ACTIVE_IN_SCOPE} AND n IS NOT ? ORDER BY time DESC LIMIT ?"
        others = column(connection, sql, episode.scope, episode.handoff, _KEPT_IN_A_SCOPE)
    time = min(now, max([since, *(turn.time for turn in turns), *(time for time, _ in events)]))
    expires = episode.active + days * DAY
    summary = summarise(_without_rejected(turns), events, "\n".join(others)) if expires > now else None
    if summary is None and not (own and own.is_live(now) and days):
        with vault.database.write() as connection:
            mark_done(connection, episode)
        return
    with vault.change(EPISODE, "handoff") as batch:
        if not (_is_current(batch.connection, episode, before, summary) and mark_done(batch.connection, episode)):
            return
        if summary:
            is_short = sum(map(is_owners_words, turns)) <= _PROMPTS_IN_AN_ASIDE and len(events) <= _EVENTS_IN_AN_ASIDE
            aside = is_short and _is_beside_unfinished_work(batch.connection, episode, summary, now)
            handoff = _store(batch, episode, own, summary, time, expires, aside=aside)
            tasks.follow_events(batch, handoff, episode.conversation, events)
            batch.connection.execute(
                "UPDATE episode SET handoff = ?, since = ? WHERE n = ?", (handoff.n, since, episode.n)
            )
            _retire_older(batch, episode.scope)
        elif own:
            batch.edit(own, own.retire("expired", batch.now))


def mark_done(connection: Connection, episode: Episode) -> bool:
    """Clears the episode's pending count. Returns False if the conversation has gone on meanwhile."""
    sql = "UPDATE episode SET pending = 0 WHERE n = ? AND pending = ?"
    return bool(connection.execute(sql, (episode.n, episode.pending)).rowcount)


def _turns(connection: Connection, episode: Episode, since: int, now: int) -> list[MemoryRecord]:
    """Returns the first turns, which say what the conversation was for, and the last, which say how it stands."""
    live = LIVE.replace("status", "+status")
    is_dialogue = f"role NOT NULL AND ({OWNERS_WORDS} OR role = 'assistant')"
    where = f"conversation = ? AND +scope = ? AND +time > ? AND {is_dialogue} AND {live}"
    sql = f"SELECT n FROM memory WHERE {where} AND NOT {HIDDEN} ORDER BY time, n"
    numbers = column(connection, sql, episode.conversation, episode.scope, since, now)
    chosen = as_json({*numbers[:_FIRST_TURNS], *numbers[-_LAST_TURNS:]})
    return select(connection, MemoryRecord, "n IN (SELECT value FROM json_each(?)) ORDER BY time, n", chosen)


def _without_rejected(turns: list[MemoryRecord]) -> list[MemoryRecord]:
    """Leaves out the assistant's last turn before one that corrects it, or that denies something which it named."""
    rejected = set()
    for reply, prompt in pairwise(turns):
        if is_assistants(reply) and is_owners_words(prompt):
            first = (sentences_of(prompt.text[:_REJECTING_CHARACTERS]) or [""])[0]
            denies = is_negated(first) and content_terms(first) & content_terms(reply.text) and not is_question(first)
            if denies or is_correction(prompt.text):
                rejected.add(reply.n)
    return [turn for turn in turns if turn.n not in rejected]


def _is_beside_unfinished_work(connection: Connection, episode: Episode, summary: Summary, now: int) -> bool:
    """Whether it has nothing to do with what the handoff that is given now leaves open."""
    where = f"{_ACTIVE_IN_SCOPE} AND n IS NOT ? AND {LIVE} ORDER BY time DESC"
    given = min(
        select(connection, MemoryRecord, where, episode.scope, episode.handoff, now), key=is_aside, default=None
    )
    if not given or is_aside(given):
        return False
    sql = "SELECT text FROM memory INDEXED BY memory_tasks WHERE kind = 'task' AND status = 'active' AND scope = ?"
    earlier_tasks = column(connection, f"{sql} AND time <= ?", episode.scope, given.time)
    left = " ".join([given.text.partition(f"{OPEN_ITEMS}:")[2], *earlier_tasks]).strip()
    is_uncommitted = given.text.startswith(REQUEST) and "Edited " in given.text and "Commit" not in given.text
    said = re.sub(r"(?mi)^[\w ]+: |\b(?:still|needs?)\b", "", summary.text)
    return bool(left or is_uncommitted) and len(content_terms(left) & content_terms(said)) < 2


def _is_untouched(connection: Connection, handoff: MemoryRecord) -> bool:
    """Whether Remory made the last change. Capture counts: it archives a handoff along with a rolled-back turn."""
    sql = (
        "SELECT actor FROM journal JOIN batch ON batch.n = journal.batch "
        "WHERE entity = 'memory' AND subject = ? ORDER BY journal.n DESC LIMIT 1"
    )
    return scalar(connection, sql, handoff.n) in (EPISODE, CAPTURE)


def _is_current(connection: Connection, episode: Episode, before: MemoryRecord | None, summary: Summary | None) -> bool:
    """Whether nothing that it was made from has been erased or changed since it was read."""
    sources = summary.sources if summary else set()
    sql = "SELECT count(*) FROM memory WHERE n IN (SELECT value FROM json_each(?))"
    return (
        scalar(connection, sql, as_json(sources)) == len(sources)
        and scalar(connection, "SELECT handoff FROM episode WHERE n = ?", episode.n) == episode.handoff
        and select_one(connection, MemoryRecord, "n = ?", episode.handoff) == before
    )


def _store(
    batch: Batch, episode: Episode, own: MemoryRecord | None, summary: Summary, time: int, expires: int, *, aside: bool
) -> MemoryRecord:
    handoff = MemoryRecord(
        *(0, new_id(), "handoff", episode.scope, EPISODE, time, batch.now, batch.now, summary.text),
        expires=expires,
        importance=ASIDE_IMPORTANCE if aside else DEFAULT_IMPORTANCE,
        confidence=_CONFIDENCE,
        source=EPISODE,
        wording=wording_of(summary.text),
        title=f"Conversation in {episode.client}",
    )
    if own is None:
        handoff = batch.insert(handoff)
    elif (own.text, own.importance) == (handoff.text, handoff.importance) and own.is_live(batch.now):
        handoff = own
    else:
        handoff = batch.edit(own, handoff._replace(n=own.n, id=own.id, created=own.created))
    # Earlier sources stay, as the versions that quote them do.
    batch.connection.executemany(
        "INSERT OR IGNORE INTO provenance VALUES (?, ?)", [(handoff.n, source) for source in summary.sources]
    )
    return handoff


def _retire_older(batch: Batch, scope: str) -> None:
    """Archives all but a scope's latest handoffs. Superseding would lead a search to another conversation's."""
    where = f"{_ACTIVE_IN_SCOPE} AND origin = ? ORDER BY time DESC"
    handoffs = select(batch.connection, MemoryRecord, where, scope, EPISODE)
    given = min(handoffs, key=is_aside, default=None)
    for handoff in handoffs[_KEPT_IN_A_SCOPE:]:
        if handoff != given and _is_untouched(batch.connection, handoff):
            batch.edit(handoff, handoff.retire("expired", batch.now))
