"""The owner's answers from another vault, so that its questions are not asked again here."""

from typing import Any

from remory.features.dream.plans import WRITTEN
from remory.features.transfer.export.tables import IMPORTED
from remory.store.database import Connection, scalar

# No dream of this vault has the number 0.
_PROPOSAL = (
    "INSERT INTO dream_proposal (dream, kind, item, last_answer) SELECT 0, :kind, :id, :answer "
    "WHERE NOT EXISTS (SELECT 1 FROM dream_proposal WHERE item = :id)",
    "INSERT OR IGNORE INTO dream_source SELECT n, :memory FROM dream_proposal WHERE item = :id",
)
_QUESTION = (
    "INSERT OR IGNORE INTO review_item (id, key, kind, scope, rank, created, answer, template, parameters, options) "
    "SELECT :id, :id, :kind, scope, 0, 0, :answer, :kind, '{}', '[]' FROM memory WHERE n = :memory",
    "INSERT OR IGNORE INTO review_source SELECT n, :memory, 0, coalesce(:wording, '') FROM review_item WHERE id = :id",
    # This vault may have raised the same question meanwhile, or before.
    """DELETE FROM review_item WHERE n IN (SELECT item FROM review_source WHERE memory = :memory)
    AND +template = :kind AND +answer IS NULL AND NOT EXISTS (
        SELECT memory, substr(state, -16) FROM review_source WHERE item = review_item.n EXCEPT
        SELECT memory, state FROM review_source WHERE item = (SELECT n FROM review_item WHERE id = :id)
    )""",
)


def take_answer(connection: Connection, fields: dict[str, Any]) -> None:
    """`fields` names one of the memories that the question was about."""
    known = "SELECT 1 FROM review_item WHERE id = ?1 UNION ALL SELECT 1 FROM dream_proposal WHERE item = ?1"
    # A question that is here by its own id has its own standing: the owner may have undone the answer.
    if scalar(connection, known, fields["question"]):
        return
    for sql in _PROPOSAL if fields["kind"] in WRITTEN else _QUESTION:
        connection.execute(sql, fields | {"id": IMPORTED + fields["question"]})
