"""Chat models for tests: a scripted endpoint, and the real SmolLM2."""

import json
import threading

from remory.features.chat.prompt_files import BUILT_IN
from remory.operations.models import CHAT_TASKS
from tests.support.models import LoopbackServer, QuietHandler, smollm


class ScriptedChat(LoopbackServer):
    """An endpoint that speaks all three protocols. `answer` gets the prompt's last turn, and returns the model's words
    as a string, or any other value to send as JSON.

    Its attributes may be changed while it runs. `prompts`, `requests` and `headers` hold what was received.
    `refuse` gets a request's body, and may return the (status, body, headers) to send instead of an answer.
    `asked` is set by each request, and clearing `released` holds replies back.
    """

    def __init__(self, answer, model="scripted"):
        super().__init__(_ChatHandler)
        self.answer = answer
        self.model = model
        self.refuse = lambda request: None
        self.prompts, self.requests, self.headers = [], [], []
        self.asked, self.released = threading.Event(), threading.Event()
        self.released.set()

    def use(self, engine, **arguments):
        return engine.call("choose_chat_model", base_url=self.url, model=self.model, **{"insist": True} | arguments)

    def __exit__(self, *_):
        self.released.set()
        super().__exit__()


class _ChatHandler(QuietHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = (request.get("input") or request["messages"])[-1]["content"]
        server.requests.append(request)
        server.headers.append(self.headers)
        server.prompts.append(prompt)
        server.asked.set()
        server.released.wait()
        if refusal := server.refuse(request):
            self.reply(*refusal)
        elif self.path in _REPLIES:
            self.reply(200, json.dumps(_REPLIES[self.path](server.answer(prompt))).encode())
        else:
            self.reply(404)


def _words(answer):
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


_REPLIES = {
    "/v1/chat/completions": lambda answer: {
        "choices": [{"message": {"role": "assistant", "content": _words(answer)}, "finish_reason": "stop"}]
    },
    "/v1/responses": lambda answer: {
        "status": "completed",
        "output": [
            {"type": "reasoning", "summary": []},
            {"type": "message", "content": [{"type": "output_text", "text": _words(answer)}]},
        ],
    },
    "/v1/messages": lambda answer: {
        "stop_reason": "tool_use",
        "content": [
            {"type": "text", "text": answer} if isinstance(answer, str) else {"type": "tool_use", "input": answer}
        ],
    },
}


def by_task(**answers):
    """A server that answers each named task with a value, or a function of the last turn, and others with nothing."""

    def answer(prompt):
        request = json.dumps(server.requests[-1])
        task = next(name for name in CHAT_TASKS if json.dumps(_opening(name))[1:-1] in request)
        given = (_NOTHING | answers)[task]
        return given(prompt) if callable(given) else given

    server = ScriptedChat(answer)
    server.answers = answers
    return server


def _opening(task):
    return (BUILT_IN / f"{task}.md").read_text(encoding="utf-8")[:40]


_NOTHING = {
    "rewrite": {"note": ""},
    "topic": {"topic": "other"},
    "describe": {"title": "", "question": ""},
    "relations": {"facts": []},
    **{name: {"notes": [], "text": ""} for name in ("answer", "insight")},
    **{name: {"lines": []} for name in ("summary", "distil")},
}


def use_smollm(engine):
    """It fails the check, so this insists."""
    return engine.call("choose_chat_model", file=str(smollm()), insist=True)
