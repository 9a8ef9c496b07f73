"""Settling the notes that the reader was unsure of, by the use that searches have made of them."""

from collections.abc import Iterator

from remory.features.dream import records
from remory.features.dream.plans import UNUSED, USEFUL, Plan
from remory.features.dream.run import DreamRun
from remory.features.dream.talk import by_scope
from remory.features.review import items
from remory.features.review.changes import Archive, Reaffirm
from remory.features.review.proposals import approval
from remory.features.review.replies import CONFIRMED
from remory.search import strength
from remory.store.extracted_facts import unsure_notes
from remory.store.records import as_json, memories_by_number
from remory.store.withheld import hidden_among

_DAYS_USED = 2
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 3, 8
# What a person told of their life is rarely searched for, and is wanted when it is.
_ABOUT_THE_WORK = ("preference", "decision", "fact")
# A search shows a note and its turn as one result, which may be either.
_USES = """
SELECT value, max(coalesce(count, 0)), max(EXISTS (SELECT 1 FROM read_result WHERE memory = either AND opened))
FROM (
    SELECT value, value AS either FROM json_each(?1)
    UNION SELECT value, message FROM json_each(?1) CROSS JOIN lifted ON fact = value
) LEFT JOIN use ON use.memory = either GROUP BY value"""


def plans(run: DreamRun) -> Iterator[Plan]:
    """Yields a plan to confirm each note that proved useful, and one for each scope's that faded unused."""
    with run.vault.database.read() as connection:
        numbers = set(unsure_notes(connection))
        numbers -= hidden_among(connection, numbers) | records.covered(connection, UNUSED, numbers, run.now)
        numbers -= {n for item in items.pending_about(connection, list(numbers), run.now) for n in item.sources}
        uses = connection.execute(_USES, (as_json(numbers),)).fetchall()
        useful = {n: days for n, days, is_opened in uses if days >= _DAYS_USED or is_opened}
        curves = strength.curves(connection, (n for n, days, is_opened in uses if not (days or is_opened)))
        faded = {n for n, curve in curves.items() if curve.at(run.now) < strength.FADED}
        notes = [each for each in memories_by_number(connection, faded.union(useful)).values() if each.is_live(run.now)]
    for note in (each for each in notes if each.n in useful):
        rank = 1 - 1 / (useful[note.n] + 2)
        yield Plan(approval(USEFUL, note.scope, [note], [Reaffirm(note.n, CONFIRMED)], rank=rank))
    for scope, unused in by_scope(each for each in notes if each.n in faded and each.kind in _ABOUT_THE_WORK).items():
        if len(unused := sorted(unused)[:_MOST_AT_ONCE]) >= _FEWEST_AT_ONCE:
            # As expired, and not forgotten: its turn can still be found, and saying it again makes a new note.
            yield Plan(approval(UNUSED, scope, unused, [Archive(each.n, reason="expired") for each in unused]))
