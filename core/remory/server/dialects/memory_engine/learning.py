"""stats, decay_run, learning_run, ask_pending and answer_human."""

from remory.operations.fields import Id, Text
from remory.server.dialects.dialect import Caller, Json, RowCount, tool, topic_counts
from remory.server.dialects.memory_engine.atoms import FULL_WEIGHT, id_of, type_name

_TYPES = {"conflict": "contradiction", "merge": "merge_candidate", "fading": "decay_critical"}
# Memory Engine's own answers. Any other text would be stored as the corrected statement.
_REPLIES = {"archive": "forget", "delete": "forget", "reject": "no"}


@tool("reads")
def stats(caller: Caller) -> Json:
    """Count atoms, bonds and questions."""
    figures = caller.stats()
    return {
        "total_atoms": sum(figures.by_status.values()),
        "active": figures.by_status["active"],
        "merged": figures.by_status["superseded"],
        "archived": figures.by_status["archived"],
        "bonds": figures.links,
        "pending_questions": caller.status().questions,
        "avg_weight": round(figures.mean_importance * FULL_WEIGHT, 3),
        "low_confidence_count": figures.uncertain,
        "by_domain": topic_counts(caller),
        "by_type": {type_name(kind): count for kind, count in figures.by_kind.items()},
    }


@tool("reads")
def decay_run(caller: Caller) -> Json:
    """Count the atoms that have faded. They fade with time, so a run changes nothing."""
    return {"status": "ok", "atoms_decayed": caller.fading(limit=1).total, "factor": 1.0, "interval_days": 0}


@tool("reads")
def learning_run(caller: Caller) -> Json:
    """Look for contradictions, repeats, weak and fading atoms and gaps, and give the open questions."""
    found = caller.review(limit=1000).items
    questions = [{"id": each.id, "type": _TYPES.get(each.kind, each.kind), "question": each.question} for each in found]
    return {"status": "ok", "new_questions": len(questions), "questions": questions}


@tool("reads")
def ask_pending(caller: Caller, limit: RowCount = 10) -> list[Json]:
    """List the questions that wait for the user, most urgent first."""
    return [
        {
            "id": each.id,
            "type": _TYPES.get(each.kind, each.kind),
            "question": each.question,
            "options": [option.label for option in each.options],
            "atom_ids": [id_of(caller, memory) for memory in each.memories],
            "created_at": int(each.created.timestamp()),
        }
        for each in caller.review(limit=limit, detail=True).items
    ]


@tool("changes")
def answer_human(caller: Caller, qid: Id, answer: Text) -> Json:
    """Pass on the user's answer: one of the question's options, or the right statement in full. Never guess it."""
    answered = caller.answer(qid, text=_REPLIES.get(answer.strip(" .!").lower(), answer))
    return {"status": "processed", "result": answered.option}
