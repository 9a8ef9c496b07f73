"""A day's use through every door, with all three models. Run as `python -m tests.faults.day FOLDER WORD`.

Each text holds WORD. What the owner gives to Remory, and asks it to export, is in FOLDER.
"""

import subprocess
import sys
from pathlib import Path

from remory.base.home import Home
from tests.agents.pipes import Bridge
from tests.faults.killing import transcript
from tests.faults.nursery import workers
from tests.features.hooks.clients import Conversation, repository
from tests.support.chat import use_smollm
from tests.support.served import REMORY, Api, read_endpoint, wait_for


def work(api, folder, word):
    project = repository(folder / "shop")
    with Bridge(cwd=project) as bridge:
        assert bridge.call("remember", text=f"The {word} port is 8080.")["id"]
        assert bridge.call("recall", query=f"Which port has {word}?", deep=True)["results"]
    api.call("remember", text=f"The {word} port is 9090.", scope="project:shop", topic=word, tags=[word], path=word)
    api.call("remember", text=f"安妮住在{word}渡口。", title=word)
    api.call("offload", text=f"A long log about {word}", task=word)
    conversation = Conversation(None, project)
    conversation.prompt(f"What is the {word} port?")
    conversation.use("Bash", {"command": f"make {word}"}, {"stdout": word})
    conversation.end()
    api.call("change_capture", on=["claude-code"], folder=str(folder / "claude"))
    transcript(folder / "claude/projects/shop", "live", [f"I prefer {word} tea."])
    (folder / "notes").mkdir()
    (folder / "notes/tea.md").write_text(f"# {word}\n\nBrew {word} for three minutes.\n")
    api.call("import", path=str(folder / "notes"), watch=True)
    wait_for(lambda: api.call("list", kind="message")["total"], "the live capture")


def make_mistakes(api, folder, word):
    (folder / "broken.jsonl").write_text(f'{{"type": "user", "sessionId": "{word}", "message": {word}\n')
    api.request("POST", "/api/import", {"path": str(folder / "broken.jsonl")})
    for route in ("/api/remember", "/mcp", f"/{word}?{word}"):
        for body in (f'{{"text": "{word}'.encode(), {"text": [word], word: word}, {"jsonrpc": "2.0", "method": word}):
            api.request("POST", route, body, {"Accept": "application/json, text/event-stream"})


def tidy_up(api, folder, word):
    api.settle()
    use_smollm(api)
    api.call("add_messages", messages=[{"id": "1", "conversation": "c", "role": "user", "text": f"I grow {word}."}])
    wait_for(lambda: workers("SmolLM2"), "the chat model to load", 240)
    api.call("answer", id=api.call("review", kind="conflict")["items"][0]["id"], option="keep_new")
    status = api.call("status")
    assert status["embedder"] and status["reranker"] and status["chat_model"], status
    api.call("choose_chat_model", off=True)  # it would take many seconds over each text
    api.call("dream", wait=True)
    api.call("export", path=str(folder / "export.jsonl"))
    backup = api.call("backup")["path"]
    api.call("erase", id=api.call("remember", text=f"A mistake about {word}")["id"])
    api.call("reindex", wait=True)
    api.call("rotate_key")
    api.call("restore", path=backup)
    assert api.call("verify")["ok"]


def main(folder, word):
    app, home = subprocess.Popen(REMORY), Home.from_environment()
    try:
        endpoint = wait_for(lambda: read_endpoint(home), "the tray app's engine")
        api = Api(endpoint["url"], endpoint["token"])
        for part in (work, make_mistakes, tidy_up):
            part(api, folder, word)
        assert word in subprocess.check_output([*REMORY, "recall", word], text=True)
    finally:
        app.terminate()
        app.wait()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
