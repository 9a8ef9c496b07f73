"""recall_session, session_summary and cleanup_sessions."""

from remory.operations.fields import RequiredQuery, Word
from remory.server.dialects.dialect import Caller, HitCount, Json, tool
from remory.server.dialects.memory_engine.memories import ranked


@tool("reads")
def recall_session(caller: Caller, session_id: Word, query: RequiredQuery, limit: HitCount = 10) -> list[Json]:
    """Search the messages of one session."""
    return ranked(caller, caller.recall(query, conversation=session_id, limit=limit).results)


@tool("reads")
def session_summary(caller: Caller, session_id: Word) -> Json:
    """Count a session's messages, and give its time range and how it began."""
    summary = caller.summarise_conversation(session_id)
    first = caller.read_conversation(session_id, limit=5, max_characters=200).memories
    return {
        "session_id": summary.conversation,
        "total_messages": summary.messages,
        "user_messages": summary.roles.get("user", 0),
        "assistant_messages": summary.roles.get("assistant", 0),
        "time_range": {"start": int(summary.first.timestamp()), "end": int(summary.last.timestamp())},
        "first_messages": [{"role": turn.role, "content": turn.text} for turn in first],
    }


@tool("changes")
def cleanup_sessions(caller: Caller) -> Json:
    """Archive the captured messages that have expired. Only the owner may."""
    return {"status": "ok", "expired_atoms_removed": caller.purge_conversations().messages}
