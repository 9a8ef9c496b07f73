"""Having the chat model sum up each project, for the top of its brief."""

import random
from collections.abc import Iterator

from remory.base.clock import DAY
from remory.errors import ModelError
from remory.features.chat import Chat
from remory.features.chat.conclusions import summary_of
from remory.features.dream.plans import CONFIDENCE, SUMMARY, Plan
from remory.features.dream.run import DreamRun
from remory.features.review.changes import NEW, Change, Create, Supersede
from remory.features.review.proposals import approval, oldest_first
from remory.store import summaries
from remory.store.database import Connection, column, scalar
from remory.store.disputes import disputes
from remory.store.extracted_facts import is_unsure
from remory.store.origins import DREAM, OWN_OUTPUT, OWNERS_WORDS
from remory.store.records import LIVE, MemoryRecord, select
from remory.store.withheld import HIDDEN

_PROJECTS_A_NIGHT = 2
_FEWEST_NOTES, _MOST_NOTES, _FEWEST_NEW = 4, 16, 3
_REST = 7 * DAY
_KEY_NOTES = (
    f"scope = ? AND {LIVE} AND kind IN ('fact', 'decision', 'preference', 'procedure') AND {OWNERS_WORDS} "
    f"AND NOT {OWN_OUTPUT} AND NOT {HIDDEN} ORDER BY priority, importance DESC, occurrences DESC, time LIMIT 200"
)


def project_summaries(run: DreamRun) -> Iterator[Plan]:
    """Yields a summary for projects that have none, or whose notes have changed since the last was proposed."""
    if not (chat := run.vault.service(Chat)).can("summary"):
        return
    with run.vault.database.read() as connection:
        scopes = column(connection, "SELECT DISTINCT scope FROM memory WHERE scope GLOB 'project:*'")
        due = {scope: notes for scope in scopes if (notes := _notes_if_due(connection, chat, scope, run.now))}
    # By chance, or a project that the model always fails on would keep the others waiting.
    for scope in random.sample(list(due), min(len(due), _PROJECTS_A_NIGHT)):
        run.counts["model_questions"] += 1
        try:
            lines = summary_of(chat.writer(run.vault.closing), f"The project {scope.partition(':')[2]}", due[scope])
        except ModelError:
            run.checkpoint()
            run.counts["model_failures"] += 1
            continue
        if len(cited := oldest_first({source for line in lines for source in line.sources})) > 1:
            yield _plan(run, " ".join(line.text for line in lines), cited)


def _notes_if_due(connection: Connection, chat: Chat, scope: str, now: int) -> list[MemoryRecord]:
    current = summaries.of_project(connection, scope, now)
    proposed = scalar(connection, "SELECT max(created) FROM review_item WHERE kind = ? AND scope = ?", SUMMARY, scope)
    if now - (last := max([proposed or 0, *(each.created for each in current)])) < _REST:
        return []
    notes = select(connection, MemoryRecord, _KEY_NOTES, scope, now)
    disputed = disputes(connection, (each.n for each in notes), now, lambda _: True)
    notes = [
        each for each in notes if not is_unsure(each) and each.n not in disputed and chat.can("summary", each.text)
    ]
    is_outdated = summaries.outdated(connection, [each.n for each in current])
    is_due = is_outdated or sum(each.created > last for each in notes) >= _FEWEST_NEW
    return oldest_first(notes[:_MOST_NOTES]) if is_due and len(notes) >= _FEWEST_NOTES else []


def _plan(run: DreamRun, text: str, cited: list[MemoryRecord]) -> Plan:
    scope = cited[0].scope
    with run.vault.database.read() as connection:
        earlier = summaries.of_project(connection, scope, run.now)
    expires = min((each.expires for each in cited if each.expires), default=None)
    fields = {"title": summaries.TITLE, "confidence": CONFIDENCE[True], "expires": expires}
    create = Create(text, DREAM, "insight", scope, [each.n for each in cited], fields)
    changes: list[Change] = [create, *(Supersede(each.n, NEW) for each in earlier)]
    return Plan(approval(SUMMARY, scope, [*earlier, *cited], changes), quotes={each.n: each.text for each in cited})
