"""The handler of propose: it hands an agent the material, checks each of its proposals, and files those that pass."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from remory.base.clock import DAY
from remory.base.endpoint import DEFAULT_AGENT
from remory.errors import InvalidInput, ModelError, NotFound
from remory.features.dream.agent_material import MOST_SOURCES, MOST_WAITING, mark_given, mark_read, material
from remory.features.dream.agent_sources import CITABLE, Command, author_of, citable_words, commands_beside
from remory.features.recall.searching import log_read
from remory.features.review import items
from remory.features.review.changes import NEW, Archive, Change, Create, Merge, Supersede
from remory.features.review.proposals import PROPOSAL, Proposal, approval, oldest_first
from remory.features.review.replies import CONFIRMED
from remory.language.grounding import Cited, left_out
from remory.models.base import Turn
from remory.operations.proposals import Filed, ProposalsTaken, Propose, Proposed, Refused
from remory.store import summaries
from remory.store.boot import is_boot
from remory.store.database import Connection, column, scalar
from remory.store.disputes import OPEN
from remory.store.extracted_facts import TASK_DAYS
from remory.store.origins import DREAM
from remory.store.records import (
    LIVE,
    ORDINARY_PRIORITY,
    MemoryRecord,
    as_json,
    memories_by_number,
    wording_of,
)
from remory.text.sentences import sentences_of
from remory.text.words import content_terms
from remory.vault.access import Caller
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles
from remory.vault.grounding import why_ungrounded

_STORED_AS = {"rule": "preference", "summary": "insight"}
_REPLACEABLE = ("fact", "decision", "preference", "profile", "event", "procedure", "task", "insight")
_HOW_MANY_REPLACED = {"rewrite": (1, 1), "close": (1, 1), "merge": (2, MOST_SOURCES), "summary": (0, 0)}
_LONGEST_TEXT = 600
_MOST_IN_ALL = 3 * MOST_WAITING
_SAME_PROPOSAL = 0.6


class _Refused(Exception):
    """Why one proposal is not filed, for the agent."""


class _Draft(NamedTuple):
    kind: str
    text: str
    scope: str
    replaced: list[MemoryRecord]
    sources: list[MemoryRecord]
    """What it rests on: those cited and, for a rewrite or a merge, the notes with their turns."""

    @property
    def stored_as(self) -> str:
        return self.replaced[0].kind if self.kind in ("rewrite", "merge") else _STORED_AS.get(self.kind, self.kind)


@handles(Propose)
def propose(call: Call, request: Propose) -> ProposalsTaken:
    call.vault.refresh_models()
    if not call.vault.models.reader:
        raise ModelError(
            "An agent's proposals are checked by the reader, which is not installed.",
            "Ask the user to run `remory models install`.",
        )
    if call.caller.is_owner:  # who will hand it to an agent
        call = replace(call, caller=Caller(DEFAULT_AGENT))
    with call.read() as connection:
        scope = _scope_of_dream(call, connection, request.scope)
    if request.proposals is None:
        return ProposalsTaken(text=_hand_over(call, scope, is_named=request.scope is not None))
    filed, refused = [], []
    for place, proposed in enumerate(request.proposals, 1):
        try:
            filed.append(Filed(proposal=place, question=_file(call, proposed, rank=1 - place / 100)[:8]))
        except _Refused as refusal:
            refused.append(Refused(proposal=place, reason=str(refusal)))
    with call.vault.database.write() as connection:
        unread = mark_read(call, connection, scope)
    call.vault.announce()
    steps = (
        refused and "Mend a refused one once, by citing what it lacks or keeping to its sources' words, or let it go.",
        filed and "Tell the user what waits on Remory's Review page, or in `remory review`. Nothing has changed yet.",
        unread and f"{unread} turns are still unread: offer to dream again.",
    )
    return ProposalsTaken(text=" ".join(map(str, filter(None, steps))) or "Done.", filed=filed, refused=refused)


def _scope_of_dream(call: Call, connection: Connection, named: str | None) -> str:
    scope = named or call.project(connection) or (GLOBAL if call.caller.may_see(GLOBAL) else call.caller.scopes[0])
    if (scope := call.named_scope(connection, scope)) != GLOBAL and not scope.startswith("project:"):
        raise InvalidInput("A dream is about a project, or about global.", "Name one, as in project:NAME.")
    return scope


def _hand_over(call: Call, scope: str, *, is_named: bool) -> str:
    with call.read() as connection:
        text, given = material(call, connection, scope, is_named=is_named)
    with call.vault.database.write() as connection:
        mark_given(call, connection, given)
    log_read(call, None, [], given)
    return text


def _file(call: Call, proposed: Proposed, rank: float) -> str:
    """Returns the id of the proposal's question. The reader is asked last, and outside any transaction."""
    with call.read() as connection:
        _require_room(call, connection)
        draft = _draft(call, connection, proposed)
        _require_new(call, connection, draft)
        words = _evidence(connection, draft)
        beside = () if draft.stored_as == "preference" else commands_beside(connection, draft.sources).values()
    commands = sorted(command for each in beside for command in each)
    _require_grounded(call, draft, words | {Cited(each.text, each.time): each.text for each in commands})
    unsaid = content_terms(draft.text) - content_terms("\n".join(words.values()))
    used = [each for each in commands if unsaid & content_terms(each.text)]
    with call.vault.database.write() as connection:
        _require_room(call, connection)
        if not (id := items.propose(connection, _question(call, draft, used, rank), call.now)):
            raise _Refused("It has been proposed already, or one of its sources has just changed.")
    return id


def _require_room(call: Call, connection: Connection) -> None:
    sql = f"SELECT parameters ->> 'agent' FROM review_item WHERE kind = ? AND {OPEN}"
    proposers = column(connection, sql, PROPOSAL, call.now)
    if len(proposers) >= _MOST_IN_ALL or proposers.count(call.caller.agent) >= MOST_WAITING:
        raise _Refused("Too many proposals wait for the user already. Ask them to answer those first.")


def _draft(call: Call, connection: Connection, proposed: Proposed) -> _Draft:
    kind, text = proposed.kind, " ".join(proposed.text.split())
    if len(text) > _LONGEST_TEXT:
        raise _Refused(f"It is longer than {_LONGEST_TEXT} characters.")
    cited, replaced = (_memories(call, connection, ids) for ids in (proposed.sources, proposed.replaces))
    fewest, most = _HOW_MANY_REPLACED.get(kind, (0, MOST_SOURCES))
    if not fewest <= len(replaced) <= most:
        raise _Refused(f"The kind {kind} takes {fewest if fewest == most else f'at least {fewest}'} in `replaces`.")
    for note in replaced:
        is_kept = note.conversation or note.priority < ORDINARY_PRIORITY or is_boot(note)
        if is_kept or note.kind not in (("task",) if kind == "close" else _REPLACEABLE):
            raise _Refused(f"{note.id[:8]} is not {'an open task' if kind == 'close' else 'an unpinned note'}.")
    cited = [each for each in cited if each not in replaced]
    if kind in ("rewrite", "merge"):
        cited = list(dict.fromkeys([*replaced, *_turns_of(call, connection, replaced), *cited]))
    if not cited:
        raise _Refused("It cites no source.")
    draft = _Draft(kind, text, _scope_of(call, proposed, cited, replaced), replaced, oldest_first(cited))
    if kind == "summary":
        last = summaries.of_project(connection, draft.scope, call.now)
        draft = draft._replace(replaced=[each for each in last if call.visible_among(connection, [each.n])])
    return draft


def _memories(call: Call, connection: Connection, ids: Sequence[str]) -> list[MemoryRecord]:
    if len(ids) > MOST_SOURCES:
        raise _Refused(f"It names more than {MOST_SOURCES} memories.")
    try:
        found = [call.memory(connection, id) for id in ids]
    except (NotFound, InvalidInput) as error:
        raise _Refused(error.message) from None
    if gone := next((each for each in found if not each.is_live(call.now)), None):
        raise _Refused(f"{gone.id[:8]} no longer holds.")
    return list(dict.fromkeys(found))


def _turns_of(call: Call, connection: Connection, notes: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """Returns the latest turns that the notes were taken from."""
    sql = "SELECT message FROM lifted WHERE fact IN (SELECT value FROM json_each(?)) ORDER BY message DESC LIMIT ?"
    numbers = column(connection, sql, as_json(note.n for note in notes), MOST_SOURCES)
    turns = memories_by_number(connection, call.visible_among(connection, numbers)).values()
    return [turn for turn in turns if turn.is_live(call.now)]


def _scope_of(call: Call, proposed: Proposed, sources: list[MemoryRecord], replaced: list[MemoryRecord]) -> str:
    """Returns the scope of the notes that it replaces, or else of its sources. Only what is personal leaves those."""
    narrow = {each.scope for each in sources} - {GLOBAL}
    is_personal = proposed.kind == "profile" or (proposed.kind == "rule" and proposed.everywhere)
    if proposed.everywhere and not is_personal:
        raise _Refused("Only a rule can hold everywhere.")
    if is_personal and call.caller.may_see(GLOBAL):
        return GLOBAL
    if len(scopes := {each.scope for each in replaced} or narrow or {GLOBAL}) > 1:
        raise _Refused("Its memories belong to different scopes.")
    (scope,) = scopes
    is_about_the_person = scope == GLOBAL and all(each.kind in ("preference", "profile", "event") for each in replaced)
    if narrow - {scope} and not is_about_the_person:
        raise _Refused("Its memories belong to different scopes.")
    return scope


def _require_new(call: Call, connection: Connection, draft: _Draft) -> None:
    """Refuses what is stored or was proposed already, or could not be approved beside a waiting proposal."""
    visible, scopes = call.caller.visible()
    sql = f"SELECT id FROM memory WHERE wording = ? AND +scope = ? AND {LIVE} AND {visible}"
    twin = scalar(connection, sql, wording_of(draft.text), draft.scope, call.now, *scopes)
    if twin and draft.kind != "close" and not any(each.id == twin for each in draft.replaced):
        raise _Refused(f"The note {twin[:8]} says that already.")
    named, replaced = {each.n: each for each in (*draft.sources, *draft.replaced)}, {each.n for each in draft.replaced}
    about = "n IN (SELECT item FROM review_source WHERE memory IN (SELECT value FROM json_each(?)))"
    ours = content_terms(draft.text)
    for other in items.select_items(connection, f"kind = ? AND {about}", PROPOSAL, as_json(named)):
        if (status := other.status(call.now)) == "withdrawn":
            continue
        theirs = content_terms(other.parameters["text"])
        is_update = draft.kind == "summary" and other.answer == "approve"
        if len(ours & theirs) >= _SAME_PROPOSAL * len(ours | theirs) and not is_update:
            fate = {None: "waits for the user", "reject": "was rejected"}.get(other.answer, "was approved")
            raise _Refused(f"Much the same proposal {fate}.")
        clash = replaced.intersection(other.sources) or named.keys() & set(other.parameters["replaces"])
        if clash and status == "pending":
            raise _Refused(f"A waiting proposal replaces or cites {named[min(clash)].id[:8]}. Cite its turn instead.")


def _evidence(connection: Connection, draft: _Draft) -> dict[MemoryRecord | Cited, str]:
    """Returns the words that count of each source."""
    is_rule = draft.stored_as == "preference"
    words: dict[MemoryRecord | Cited, str] = {}
    for source in draft.sources:
        if (author := author_of(source)) not in CITABLE:
            whose = "Remory's own" if author == "remory" else "nobody's in the conversation"
            raise _Refused(f"The words of {source.id[:8]} are {whose}, and cannot be cited.")
        if author == "user" or not is_rule:
            words[source] = citable_words(connection, source)
    if is_rule and not words:
        raise _Refused("Only the user's own words can ground a rule, and it cites none.")
    if draft.kind in ("insight", "summary") and len(draft.sources) < 2:
        raise _Refused("It must rest on at least two sources.")
    if draft.kind == "close":
        (task,) = draft.replaced
        words = {source: text for source, text in words.items() if (source.time or 0) > task.time}
        if not words or not content_terms(task.text) & content_terms(draft.text):
            raise _Refused("It must name the task, and cite what was said after the task was noted.")
    return words


def _require_grounded(call: Call, draft: _Draft, evidence: dict[MemoryRecord | Cited, str]) -> None:
    is_rule = draft.stored_as == "preference"
    sources = [each._replace(text=_unpasted(call, text) if is_rule else text) for each, text in evidence.items()]
    if reason := why_ungrounded(call.vault, draft.text, sources):
        raise _Refused(f"{reason} For a rule, only the user's own words count." if is_rule else reason)
    if draft.kind in ("rewrite", "merge") and (reason := left_out(draft.text, [each.text for each in draft.replaced])):
        raise _Refused(reason)


def _unpasted(call: Call, text: str) -> str:
    """Returns the text without the sentences that the reader takes for pasted, though no layout shows it."""
    if not (text and (reader := call.vault.models.reader)):
        return ""
    tokens = reader.label([Turn(text)])[0].turn
    pasted = list(zip(tokens.starts, tokens.probability("turn", "pasted") > 0.5, strict=False))
    kept = []
    for sentence in sentences_of(text):
        start = text.index(sentence)
        votes = [vote for place, vote in pasted if start <= place < start + len(sentence)] or [pasted[-1][1]]
        kept += [sentence] if 2 * sum(votes) <= len(votes) else []
    return "\n".join(kept)


def _question(call: Call, draft: _Draft, commands: list[Command], rank: float) -> Proposal:
    replaced = [each.n for each in draft.replaced]
    return approval(
        PROPOSAL,
        draft.scope,
        list(dict.fromkeys([*draft.replaced, *draft.sources])),
        _changes(draft, call.now),
        rank=rank,
        key=as_json((draft.scope, wording_of(draft.text), sorted(replaced))),
        agent=call.caller.agent,
        proposes=draft.kind,
        text=draft.text,
        replaces=replaced,
        commands=commands,
    )


def _changes(draft: _Draft, now: int) -> list[Change]:
    """What a dream writes is Remory's own: it is never evidence, and goes where its sources go."""
    replaced, cited = [each.n for each in draft.replaced], [each.n for each in draft.sources]
    if draft.kind == "close":
        return [Archive(replaced[0], reason="done")]
    if draft.kind in ("rewrite", "merge"):
        return [Merge(replaced, draft.text, DREAM, cited)]
    said = draft.sources[-1].time
    ends = [each.expires for each in draft.sources if each.expires]
    fields: dict[str, Any] = {
        "time": said,
        "confidence": CONFIRMED,
        "occurrences": len({each.conversation for each in draft.sources if author_of(each) == "user"}) or 1,
        "expires": min([*ends, *[now + TASK_DAYS * DAY] * (draft.kind == "task")], default=None),
        "title": summaries.TITLE if draft.kind == "summary" else None,
    }
    return [
        Create(draft.text, DREAM, draft.stored_as, draft.scope, cited, fields),
        *(Supersede(n, NEW) for n in replaced),
    ]
