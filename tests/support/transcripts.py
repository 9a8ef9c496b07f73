"""Writes a conversation as Claude Code's transcript holds it."""

import json
from datetime import timedelta


def claude_code_transcript(folder, session, turns, start, directory=None):
    """Each turn is a role and its content. They are a second apart."""
    lines = []
    for number, (role, content) in enumerate(turns):
        is_plain_reply = role == "assistant" and isinstance(content, str)
        record = {
            "parentUuid": f"{session}-{number - 1}" if number else None,
            "type": role,
            "uuid": f"{session}-{number}",
            "sessionId": session,
            "timestamp": (start + timedelta(seconds=number)).isoformat(),
            "message": {"role": role, "content": [{"type": "text", "text": content}] if is_plain_reply else content},
        }
        lines.append(json.dumps(record | ({"cwd": str(directory)} if directory else {})) + "\n")
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / f"{session}.jsonl").write_text("".join(lines))
    return path
