"""Questions that time and use raise: weak but often used, important but fading, and gaps."""

from collections.abc import Iterable, Iterator

from remory.base.clock import DAY
from remory.features.recall.settings import MIN_DISPLAY_SCORE
from remory.features.review import gaps, items, settings
from remory.features.review.changes import Archive, Reaffirm
from remory.features.review.proposals import Option, Proposal
from remory.features.review.replies import CONFIRMED
from remory.search import strength
from remory.store.ageing import trusted_time
from remory.store.database import Connection, column, get_meta, scalar, set_meta
from remory.store.origins import OWN_OUTPUT
from remory.store.records import LIVE, MemoryRecord, memories_by_number
from remory.store.schema.v1 import IMPORTANT, UNSURE
from remory.text.terms import pieces
from remory.text.words import count_han
from remory.vault.vault import Vault

HOUR = DAY // 24

_LAST_SWEEP = "review_swept"
_DAYS_USED, _TIMES_READ = 3, 5
_THIN_WORDS, _THIN_CHINESE_CHARACTERS = 2, 4
_CANDIDATES = 200
_WITHDRAWN_KEPT = 30 * DAY

_STATED = f"{LIVE} AND kind NOT IN ('message', 'log') AND NOT {OWN_OUTPUT}"
_READS = "SELECT count(*) FROM read_result WHERE read_result.memory = memory.n AND (opened OR score >= ?)"
# Whatever it was asked, a memory that is in question already can wait, and one that was answered for is left alone.
_UNASKED = (
    "NOT EXISTS (SELECT 1 FROM review_source CROSS JOIN review_item ON review_item.n = item "
    "WHERE review_source.memory = memory.n AND iif(template = ?, answer NOT NULL, answer IS NULL AND stale = 0 "
    "AND review_item.kind IN ('conflict', 'merge', 'useful')))"
)


def is_due(connection: Connection, now: int) -> bool:
    """Whether no sweep has run in this hour."""
    return str(get_meta(connection, _LAST_SWEEP)).split()[0] != str(now // HOUR)


def sweep(vault: Vault) -> None:
    """Raises what is due and withdraws what no longer is. Costs next to nothing if nothing has happened."""
    now, most = vault.clock(), vault.settings[settings.UPKEEP_PER_DAY]
    vault.write_reads()
    with vault.database.read() as connection:
        ends = [scalar(connection, f"SELECT max(n) FROM {name}") for name in ("read", "batch", "vector")]
        if (mark := f"{now // HOUR} {ends}") == get_meta(connection, _LAST_SWEEP):
            return
        bar = vault.settings[MIN_DISPLAY_SCORE]
        due = {
            "weak": list(_weak(connection, now, bar)),
            "fading": list(_fading(connection, now)),
            "thin": list(_thin(connection, now)),
        }
    due["unanswered"] = gaps.unanswered(vault, most)
    with vault.database.write() as connection:
        changed = [
            _settle(connection, template, wanted, min(most, 1) if template == "thin" else most, now)
            for template, wanted in due.items()
        ]
        connection.execute(
            "DELETE FROM review_item WHERE template IN ('conflict', 'merge') AND created < ? "
            "AND stale AND answer IS NULL AND dream IS NULL",
            (trusted_time(connection, now) - _WITHDRAWN_KEPT,),
        )
        set_meta(connection, _LAST_SWEEP, mark)
    if any(changed):
        vault.announce()


def _settle(connection: Connection, template: str, wanted: list[Proposal], most: int, now: int) -> bool:
    """Raises the wanted questions of a template and drops the rest.

    Returns whether any changed. At most `most` wait at a time, and as many are raised in a day, so that answering is
    not met with more.
    """
    keys = set(map(items.key_of, wanted))
    unanswered = connection.execute(
        "SELECT n, key, snoozed <= ? AND stale = 0 FROM review_item WHERE template = ? AND answer IS NULL",
        (now, template),
    ).fetchall()
    outdated = [(n,) for n, key, _ in unanswered if key not in keys]
    connection.executemany("DELETE FROM review_item WHERE n = ?", outdated)
    today = scalar(
        connection, "SELECT count(*) FROM review_item WHERE template = ? AND created > ?", template, now - DAY
    )
    room = most - max(today, sum(is_shown for _, key, is_shown in unanswered if key in keys))
    raised = 0
    for proposal in wanted:
        if raised < room and items.propose(connection, proposal, now):
            raised += 1
    return bool(outdated or raised)


def _chosen(
    connection: Connection, template: str, now: int, source: str, *parameters: object
) -> Iterable[MemoryRecord]:
    """Returns the memories of `source` to ask about.

    `source` ends in a condition. Those being asked about come first, so that the limit never withdraws one.
    """
    asked = (
        "EXISTS (SELECT 1 FROM review_source CROSS JOIN review_item ON review_item.n = item "
        "WHERE review_source.memory = memory.n AND template = ?)"
    )
    sql = (
        f"SELECT memory.n FROM {source} AND {_STATED} AND {_UNASKED} "
        f"ORDER BY {asked} DESC, importance DESC, use.count DESC, memory.n LIMIT {_CANDIDATES}"
    )
    numbers = column(connection, sql, *parameters, now, template, template)
    found = memories_by_number(connection, numbers)
    return (found[n] for n in numbers)


def _using(index: str) -> str:
    return f"memory INDEXED BY {index} LEFT JOIN use ON use.memory = memory.n"


def _weak(connection: Connection, now: int, bar: float) -> Iterator[Proposal]:
    source = f"{_using('memory_unsure')} WHERE {UNSURE} AND (use.count >= {_DAYS_USED} OR ({_READS}) >= {_TIMES_READ})"
    for memory in _chosen(connection, "weak", now, source, bar):
        options = (Option("confirm", [Reaffirm(memory.n, CONFIRMED)]), Option("forget", [Archive(memory.n)]))
        yield Proposal("weak", memory.scope, [memory], options, 1 - memory.confidence)


def _fading(connection: Connection, now: int) -> Iterator[Proposal]:
    # What has a time of expiry, or merely happened, is meant to pass.
    lasting = "expires IS NULL AND kind != 'event'"
    source = f"{_using('memory_important')} WHERE {IMPORTANT} AND {lasting} AND {strength.DECAY} > ?"
    for memory in _chosen(connection, "fading", now, source, now, strength.decay_at(strength.FADED)):
        options = (Option("keep", [Reaffirm(memory.n)]), Option("forget", [Archive(memory.n)]))
        yield Proposal("fading", memory.scope, [memory], options, memory.importance)


def _thin(connection: Connection, now: int) -> Iterator[Proposal]:
    source = (
        f"use CROSS JOIN memory ON memory.n = use.memory WHERE use.count >= {_DAYS_USED} AND length(text) <= 30 "
        "AND kind != 'preference' AND coalesce(title, path, cue) IS NULL"
    )
    for memory in _chosen(connection, "thin", now, source):
        if _is_thin(memory.text):
            options = (Option("tell"), Option("dismiss"))
            yield Proposal("gap", memory.scope, [memory], options, memory.importance / 2, template="thin")


def _is_thin(text: str) -> bool:
    """Whether it is only a heading or a name, such as "Redis migration". Most short statements are complete."""
    if text.startswith(("I ", "I'", "I’", "我")):
        return False
    return count_han(text) <= _THIN_CHINESE_CHARACTERS and len(pieces(text)) <= _THIN_WORDS
