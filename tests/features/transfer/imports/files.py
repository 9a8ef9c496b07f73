"""Files to import, and ways to look at what came of them."""

import io
import json
import zipfile
from collections import defaultdict
from pathlib import Path

SAMPLES = Path(__file__).parents[2] / "capture" / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))["samples"]


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def run_import(caller, path, **arguments):
    return caller.call("import", path=str(path), **arguments)


def skips(report):
    return {skip["reason"]: skip["count"] for skip in report["skipped"]}


def stored_turns(memories):
    turns = defaultdict(list)
    for memory in reversed(memories):
        turns[memory["conversation"]].append({"role": memory["role"], "text": memory["text"]})
    return turns


def expected_turns(*names):
    return {each["id"]: each["turns"] for name in names for each in EXPECTED[name]["conversations"]}


def chatgpt_conversation(name, *texts):
    nodes = {
        f"{name}-{number}": {
            "id": f"{name}-{number}",
            "parent": f"{name}-{number - 1}" if number else None,
            "message": {
                "author": {"role": ("user", "assistant")[number % 2]},
                "create_time": 1_700_000_000 + number,
                "content": {"content_type": "text", "parts": [text]},
                "recipient": "all",
            },
        }
        for number, text in enumerate(texts)
    }
    return {"title": name, "mapping": nodes, "current_node": f"{name}-{len(texts) - 1}", "id": name}


def claude_code_line(number, content, session="long"):
    message = {"role": "user", "content": content}
    record = {"parentUuid": None, "type": "user", "uuid": f"u{number}", "sessionId": session, "message": message}
    return json.dumps({**record, "timestamp": "2026-01-05T09:00:00Z"}) + "\n"


def tool_result(size):
    return [{"type": "tool_result", "content": "NOISE output of a tool\n" * (size // 24)}]
