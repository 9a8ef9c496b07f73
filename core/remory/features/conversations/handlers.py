"""list_conversations, read_conversation, summarise_conversation and purge_conversations."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from remory.base.clock import to_datetime
from remory.errors import InvalidInput, NotFound
from remory.features.conversations import expiry
from remory.features.conversations.settings import TTL_DAYS
from remory.features.hooks.event_log import events_since
from remory.features.hooks.summary import outline
from remory.features.memories.views import memory_view
from remory.masking.findings import MARKER, looks_random
from remory.operations.conversations import (
    Conversation,
    ConversationPage,
    ConversationSummary,
    ListConversations,
    PurgeConversations,
    Purged,
    ReadConversation,
    SummariseConversation,
)
from remory.operations.memories import MemoryPage
from remory.store import keywords
from remory.store.database import Connection, column, scalar
from remory.store.erase import drop_remnants
from remory.store.records import LIVE, MemoryRecord, as_json, memories_by_number
from remory.text.periods import parse_bounds
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import UNSPACED, Piece, pieces, stem
from remory.text.words import shortened
from remory.vault.call import Call
from remory.vault.feature import handles

_OPENING_CHARACTERS = 200
_TURNS_BEFORE_USER = 20


class Span(NamedTuple):
    conversation: str
    source: str
    messages: int
    first: int
    last: int


@dataclass(frozen=True)
class Messages:
    """The active messages that meet some conditions, as SQL that follows a SELECT."""

    sql: str
    parameters: tuple[object, ...]

    @classmethod
    def active(cls, now: int, scopes: tuple[str, ...]) -> "Messages":
        every = cls(
            f"FROM memory INDEXED BY memory_by_turn WHERE kind = 'message' AND conversation IS NOT NULL AND {LIVE}",
            (now,),
        )
        return every.where("scope IN (SELECT value FROM json_each(?))", as_json(scopes)) if scopes else every

    def where(self, condition: str, *parameters: object) -> "Messages":
        return replace(self, sql=f"{self.sql} AND {condition}", parameters=self.parameters + parameters)

    def id_starts(self, prefix: str) -> "Messages":
        return self.where("conversation >= ? AND conversation < ?", prefix, prefix + "\U0010ffff")

    def of(self, span: Span) -> "Messages":
        return self.where("conversation = ? AND source = ?", span.conversation, span.source)


def spans(
    connection: Connection,
    messages: Messages,
    limit: int,
    offset: int = 0,
    *,
    since: int | None = None,
    until: int | None = None,
) -> tuple[list[Span], int]:
    """A page of the conversations that were going on at some time in the period, and how many there are."""
    grouped = (
        f"SELECT conversation, source, count(*), min(time), max(time) AS last, count(*) OVER () {messages.sql} "
        "GROUP BY conversation, source HAVING coalesce(last >= ?, 1) AND coalesce(min(time) < ?, 1)"
    )
    parameters = (*messages.parameters, since, until)
    page = f"{grouped} ORDER BY last DESC, conversation, source LIMIT ? OFFSET ?"
    if rows := connection.execute(page, (*parameters, limit, offset)).fetchall():
        return [Span(*row[:-1]) for row in rows], rows[0][-1]
    return [], scalar(connection, f"SELECT count(*) FROM ({grouped})", *parameters) if offset else 0


def in_order(connection: Connection, messages: Messages, limit: int = -1, offset: int = 0) -> list[int]:
    sql = f"SELECT n {messages.sql} ORDER BY time, n LIMIT ? OFFSET ?"
    return column(connection, sql, *messages.parameters, limit, offset)


def describe(connection: Connection, messages: Messages, span: Span) -> Conversation:
    own = messages.of(span)
    earliest = in_order(connection, own, _TURNS_BEFORE_USER)
    opening = scalar(
        connection,
        "SELECT substr(text, 1, ?) FROM json_each(?) CROSS JOIN memory ON n = value ORDER BY role != 'user', key",
        4 * _OPENING_CHARACTERS,
        as_json(earliest),
    )
    opening = " ".join(opening.split())
    return Conversation(
        conversation=span.conversation,
        source=span.source,
        scope=scalar(connection, f"SELECT scope {own.sql} ORDER BY time DESC, n DESC LIMIT 1", *own.parameters),
        messages=span.messages,
        first=to_datetime(span.first),
        last=to_datetime(span.last),
        opening=shortened(opening, _OPENING_CHARACTERS),
    )


def tally(connection: Connection, messages: Messages, field: str) -> dict[str, int]:
    sql = f"SELECT {field}, count(*) {messages.sql} AND {field} != '' GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(connection.execute(sql, messages.parameters).fetchall())


_TOPICS = 10
_MOST_TURNS, _MOST_CHARACTERS, _SHORTEST_SAMPLE = 1000, 200_000, 200
_LONGEST_RUN = 12
_OTHERS_WEIGHT = 0.5  # of a turn that is not the user's

# In a young vault, frequencies cannot yet tell these from a subject.
_SMALL_TALK = """
actually add already always amazing another anything awesome back bad best better bit come cool definitely done else
even ever every everything feel find first get give glad go going good got great happy hello help hey hi hope it'd
it'll keep kind know last let like little look lot love made make many maybe mean much need never new next nice ok
okay one pretty put really right said say see seem since something sorry sound start still stuff sure take talk tell
thank thanks thing think time today try two use want way well without work wow yeah yep yes yet
"""
_FILLERS = frozenset(map(stem, _SMALL_TALK.split()))
_CHINESE_SMALL_TALK = (
    "可以|可能|需要|应该|已经|现在|然后|因为|所以|但是|如果|没有|一下|一些|一样|知道|觉得|谢谢|时候|问题|今天|非常|真的|好的"
    "|自己|不错|不过|比较|听说|最近|特别|其实|确实|东西|事情"
)
_BREAK = re.compile(f"{_CHINESE_SMALL_TALK}|[{''.join(STOP_CHARACTERS)}很挺太\u3041-\u3096]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_PROSE = re.compile(rf"{MARKER.pattern}|https?://\S+|(?s:```.*?(?:```|\Z))")


class _Term(NamedTuple):
    shown: str
    indexed: tuple[str, ...]
    """Its terms in the keyword index."""


def topics(connection: Connection, messages: Messages, speakers: Iterable[str], *, by_rarity: bool) -> list[str]:
    """`by_rarity` weighs words by the whole vault, so it is only for a caller that sees all of it."""
    names = {part for speaker in speakers for piece in pieces(speaker) for part in ("".join(piece.parts), *piece.words)}
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    turns: Counter[tuple[str, ...]] = Counter()
    spellings: Counter[_Term] = Counter()
    sample = [(role, pieces(_NOT_PROSE.sub(" ", text))) for role, text in _sample(connection, messages)]
    pairs = Counter(pair for _, turn in sample for pair in {pair for piece in turn for pair in piece.joined})
    for role, turn in sample:
        terms = [term for piece in turn for term in (_phrases(piece, pairs) if piece.unspaced else _word(piece))]
        spellings.update(terms)
        for indexed in dict.fromkeys(term.indexed for term in terms if term.shown not in names):
            weights[indexed] += 1 if role == "user" else _OTHERS_WEIGHT
            turns[indexed] += 1
    shown = {term.indexed: term.shown for term, _ in reversed(spellings.most_common())}

    holders = keywords.frequencies(connection, {part for indexed in weights for part in indexed if by_rarity})
    memories = scalar(connection, "SELECT max(n) FROM memory") if by_rarity else 1

    def rank(indexed: tuple[str, ...]) -> tuple[bool, float, int]:
        rarity = math.log(1 + memories / min(holders.get(part, 1) for part in indexed))
        return turns[indexed] > 1, math.log(1 + weights[indexed]) * weights[indexed] ** 0.5 * rarity, len(indexed)

    ranked = sorted(weights, key=rank, reverse=True)
    repeated = [indexed for indexed in ranked if turns[indexed] > 1]
    return _distinct(shown[indexed] for indexed in (repeated if len(repeated) >= 3 else ranked))


def _sample(connection: Connection, messages: Messages) -> list[tuple[str, str]]:
    """The starts of turns from all through the conversation, so that a long one costs no more than a short one."""
    numbers = in_order(connection, messages)
    # An odd step, or of two who take turns only one would be heard.
    numbers = numbers[:: math.ceil(len(numbers) / _MOST_TURNS) | 1]
    sql = "SELECT role, substr(text, 1, ?) FROM json_each(?) CROSS JOIN memory ON n = value"
    return list(connection.execute(sql, (max(_MOST_CHARACTERS // len(numbers), _SHORTEST_SAMPLE), as_json(numbers))))


def _phrases(piece: Piece, turns_with: Counter[str]) -> Iterator[_Term]:
    """With no dictionary, a word is what recurs in other turns, or what stands between two function words."""
    for run in _BREAK.split("".join(piece.parts)):
        pairs = tuple(run[start : start + 2] for start in range(len(run) - 1))
        if 1 < len(run) <= _LONGEST_RUN:
            yield _Term(run, pairs)
        for start in range(len(pairs)):
            for end in range(start + 1, min(start + _LONGEST_RUN, len(run))):
                if turns_with[pairs[end - 1]] < 2:
                    break
                yield _Term(run[start : end + 1], pairs[start:end])


def _word(piece: Piece) -> Iterator[_Term]:
    word, indexed = (piece.words[0], piece.parts[0]) if not piece.joined else (piece.joined[-1],) * 2
    if piece.joined and word.isalnum():
        word = "".join(piece.words)  # the index has PostgreSQL and WebSockets as stems
    is_word = 2 < len(word) <= 30 and word[0].isalpha() and not looks_random(word)
    if is_word and word not in STOP_WORDS and indexed not in _FILLERS:
        yield _Term(word, (indexed,))


def _distinct(ranked: Iterable[str]) -> list[str]:
    """Leaves out the runs of characters that overlap a better one, unless they hold all of it."""
    chosen: list[str] = []
    for term in ranked:
        pairs = [term[start : start + 2] for start in range(len(term) - 1)] if _UNSPACED.match(term) else []
        overlapped = [earlier for earlier in chosen if any(pair in earlier for pair in pairs)]
        if not overlapped:
            chosen.append(term)
        elif len(overlapped) == 1 and overlapped[0] in term:
            chosen[chosen.index(overlapped[0])] = term
        if len(chosen) == _TOPICS:
            break
    return chosen


_CANDIDATES_SHOWN = 5
_FIRST_TURNS, _LAST_TURNS = 100, 400


def _messages(call: Call, source: str | None) -> Messages:
    messages = Messages.active(call.now, call.caller.scopes)
    return messages.where("source = ?", source) if source else messages


@handles(ListConversations)
def list_conversations(call: Call, request: ListConversations) -> ConversationPage:
    since = parse_bounds("since", request.since, call.now)[0] if request.since else None
    until = parse_bounds("until", request.until, call.now)[1] if request.until else None
    with call.read() as connection:
        messages = _messages(call, request.source)
        if request.scope:
            messages = messages.where("scope = ?", call.named_scope(connection, request.scope))
        named = messages.id_starts(request.conversation) if request.conversation else messages
        page, total = spans(connection, named, request.limit, request.offset, since=since, until=until)
        return ConversationPage(conversations=[describe(connection, messages, span) for span in page], total=total)


@handles(ReadConversation)
def read_conversation(call: Call, request: ReadConversation) -> MemoryPage:
    with call.read() as connection:
        messages = _messages(call, request.source)
        span = _the_one(connection, messages, request.conversation)
        numbers = in_order(connection, messages.of(span), request.limit, request.offset)
        found = memories_by_number(connection, numbers)
        turns = [memory_view(call, connection, found[n], request.max_characters) for n in numbers]
    return MemoryPage(memories=turns, total=span.messages)


@handles(SummariseConversation)
def summarise_conversation(call: Call, request: SummariseConversation) -> ConversationSummary:
    with call.read() as connection:
        messages = _messages(call, request.source)
        span = _the_one(connection, messages, request.conversation)
        own = messages.of(span)
        speakers = tally(connection, own, "speaker")
        described = describe(connection, messages, span)
        events = events_since(connection, span.conversation, described.scope, 0)
        quoted = outline(_both_ends(connection, own), events)
        return ConversationSummary(
            **dict(described),
            roles=tally(connection, own, "role"),
            speakers=speakers,
            topics=topics(connection, own, speakers, by_rarity=not call.caller.scopes),
            decisions=quoted["decision"],
            errors=quoted["error"],
            changes=quoted["change"],
            open_items=quoted["open"],
        )


def _both_ends(connection: Connection, messages: Messages) -> list[MemoryRecord]:
    numbers = in_order(connection, messages)
    del numbers[_FIRST_TURNS:-_LAST_TURNS]
    found = memories_by_number(connection, numbers)
    return [found[n] for n in numbers]


def _the_one(connection: Connection, messages: Messages, given: str) -> Span:
    found, _ = spans(connection, messages.where("conversation = ?", given), _CANDIDATES_SHOWN)
    found = found or spans(connection, messages.id_starts(given), _CANDIDATES_SHOWN)[0]
    if not found:
        raise NotFound(
            "There is no conversation with the id {given}.",
            "list_conversations, or `remory conversations list`, gives their ids.",
            given=given,
        )
    if len(found) > 1:
        names = ", ".join(f"{span.conversation} ({span.source})" for span in found)
        raise InvalidInput(
            "Several conversations match {given}: {names}.",
            "Give more of the id, or the source.",
            given=given,
            names=names,
        )
    return found[0]


@handles(PurgeConversations)
def purge_conversations(call: Call, request: PurgeConversations) -> Purged:
    vault, actor, ttl_days = call.vault, call.caller.actor, call.vault.settings[TTL_DAYS]
    numbers = expiry.expired(vault, with_archived=request.erase)
    if request.preview:
        sql = "SELECT DISTINCT conversation, source FROM json_each(?) CROSS JOIN memory ON n = value"
        with call.read() as connection:
            count = scalar(connection, f"SELECT count(*) FROM ({sql})", as_json(numbers))
        return Purged(messages=len(numbers), conversations=count, ttl_days=ttl_days)
    steps = (
        expiry.erase(vault, numbers, actor) if request.erase else expiry.archive(vault, numbers, actor, call.operation)
    )
    batches, messages, conversations = [], 0, set()
    for step in steps:
        batches.append(step.batch)
        messages += len(step.messages)
        conversations |= {(message.source, message.conversation) for message in step.messages}
    if request.erase and batches:
        drop_remnants(vault.database)
    return Purged(
        batch=batches[-1] if batches else None,
        batches=batches,
        messages=messages,
        conversations=len(conversations),
        ttl_days=ttl_days,
    )
