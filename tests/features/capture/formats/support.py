"""Transcripts for tests: the samples, and records in each client's shape."""

import io
import json
from pathlib import Path

from remory.features.capture import transcripts
from remory.features.capture.ingest import Tally

SAMPLES = Path(__file__).parent.parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))["samples"]
WATCHED = [name for name, sample in EXPECTED.items() if sample["format"] not in ("chatgpt", "claude-ai")]
LINE_BY_LINE = [name for name in WATCHED if name.endswith(".jsonl") and EXPECTED[name]["conversations"]]


def expected_turns(name):
    conversations = EXPECTED[name]["conversations"]
    return [(each["id"], turn["role"], turn["text"]) for each in conversations for turn in each["turns"]]


def messages(engine, **filters):
    return engine.call("list", kind="message", order="oldest", limit=1000, **filters)["memories"]


def stored_turns(engine, **filters):
    return [(memory["conversation"], memory["role"], memory["text"]) for memory in messages(engine, **filters)]


def said(engine, **filters):
    return [memory["text"] for memory in messages(engine, **filters)]


def titles(engine):
    return [entry["whole"]["title"] for entry in engine.call("browse", kind="message")["entries"]]


def vault_of(engine):
    return engine.engine._vault


def read(engine, content, name="transcript.jsonl"):
    tally = Tally()
    source = transcripts.recognise(content[: transcripts.HEAD_BYTES], name)
    transcripts.read_stream(vault_of(engine), "import", source, io.BytesIO(content), name, tally)
    return tally


def lines(*records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()


def claude(id, text, role="user", **fields):
    message = {"role": role, "content": text}
    return {"parentUuid": None, "type": role, "uuid": id, "sessionId": "s", "message": message, **fields}


def codex_header(**fields):
    return {"type": "session_meta", "payload": {"id": "s", "source": "cli", **fields}}


def codex(text, kind="user_message", **fields):
    return {"type": "event_msg", "payload": {"type": kind, "message": text}, **fields}


def codex_rollback(count):
    return {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": count}}


PI_HEADER = {"type": "session", "version": 3, "id": "s", "cwd": ""}


def pi(id, parent, text, role="user", **fields):
    return {"type": "message", "id": id, "parentId": parent, "message": {"role": role, "content": text, **fields}}


GEMINI_HEADER = {"sessionId": "s", "projectHash": "0"}


def gemini(id, text, kind="user", **fields):
    return {"id": id, "type": kind, "content": text, **fields}
