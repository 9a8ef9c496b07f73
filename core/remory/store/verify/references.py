"""Rows that are not journalled, against what the journal and the memories imply of them."""

from collections.abc import Iterator
from typing import Literal

from remory.operations.backup import Problem
from remory.phrase import Phrase
from remory.store.database import Connection

# An import stores a memory's ties after the memory, and leaves out those to another scope.
_MADE_HERE = (
    "EXISTS (SELECT 1 FROM journal CROSS JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' "
    "AND subject = memory.n AND before_digest IS NULL AND operation != 'import')"
)
_EVER_SAID = (
    "SELECT 1 FROM memory AS said WHERE said.n IN (fact, message) AND instr(said.text, quote) UNION ALL "
    "SELECT 1 FROM journal WHERE entity = 'memory' AND subject IN (fact, message) AND json_valid(before) "
    "AND instr(before ->> 'text', quote)"
)
_CITES = "EXISTS (SELECT 1 FROM provenance WHERE derived = {} AND provenance.source = {})"
_FAULTS: list[tuple[Literal["edited", "inserted", "removed"], str, str]] = [
    (
        "removed",
        "The conditions of the constraint {} were removed",
        "n IN (SELECT subject FROM batch CROSS JOIN journal ON journal.batch = batch.n WHERE operation = 'constrain' "
        "AND +entity = 'memory' AND before_digest IS NULL) AND n NOT IN (SELECT memory FROM constraint_rule)",
    ),
    (
        "removed",
        "A source of the memory {} was removed",
        "n IN (SELECT n FROM memory WHERE origin IN ('extraction', 'dream', 'distillation') "
        "AND n NOT IN (SELECT derived FROM provenance) "
        f"UNION SELECT successor FROM memory WHERE reason = 'merged' AND NOT {_CITES.format('successor', 'n')} "
        "AND n NOT IN (SELECT fact FROM lifted) "  # a note that was folded is no source
        f"UNION SELECT fact FROM lifted WHERE NOT {_CITES.format('fact', 'message')}) AND {_MADE_HERE}",
    ),
    (
        "edited",
        "A quote of the memory {} was edited",
        f"n IN (SELECT fact FROM lifted WHERE NOT EXISTS ({_EVER_SAID}))",
    ),
    (
        "inserted",
        "Another author or time for a change of the memory {} was inserted",
        "n IN (SELECT subject FROM imported_change CROSS JOIN journal ON journal.n = entry "
        "CROSS JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' AND batch.operation != 'import')",
    ),
]


def tie_problems(connection: Connection) -> Iterator[Problem]:
    for kind, fault, condition in _FAULTS:
        for (id,) in connection.execute(f"SELECT id FROM memory WHERE {condition}"):
            message = Phrase("{fault} behind Remory's back.", fault=fault.format(id))
            yield Problem(check="records", kind=kind, message=message, memory_id=str(id))
