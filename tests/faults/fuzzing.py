"""Schemathesis against a real engine, which no generated argument may lead out of its scratch folder."""

import re
import zlib
from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from remory.engine.features import FEATURES
from remory.operations import OPERATIONS
from remory.operations.base import Access
from tests.features.review.asking import NEW, OLD

_PLACE = re.compile(r"(^|[._])(path|file|folders?|source|cwd)$")
_LAST = ["rotate_key", "set_passphrase", "lock", "unlock"]
_TIMES = ["1000-01-01T00:00:00+23:00", "9000-12-31T23:59:59-23:00", "1969-12-31", "2026-03-29T02:30:00"]


def confinement(folder):
    """The environment of an engine that finds no client, program, keyring or model of this machine."""
    places = {name: str(folder / name.lower()) for name in ("HOME", "PATH", "TMPDIR", "XDG_RUNTIME_DIR")}
    for name in places:
        (folder / name.lower()).mkdir()
    return places | {
        "REMORY_HOME": str(folder / "data"),
        "REMORY_MODELS": str(folder / "models"),
        "REMORY_PASSPHRASE": "fuzzing",
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
    }


class Fuzzer:
    def __init__(self, api, folder, url):
        """Every generated path is put into `folder`, and every generated address becomes `url`."""
        self._api, self._folder, self._url = api, folder, url
        self.statuses, self.failures = Counter(), {}
        folder.mkdir()
        written = [api.call("remember", text=text, topic="ports") for text in (OLD, NEW, "Ann reports to Bob.")]
        api.call("add_messages", messages=[{"id": "1", "conversation": "c", "role": "user", "text": "I prefer tea"}])
        api.settle()
        others = [api.call("review")["items"][0]["id"], api.call("offload", text="a\nb", task="t")["id"]]
        ids = [each["id"] for each in written]
        # Random text would seldom get past the checks of these.
        self._likely = {
            **dict.fromkeys(("from_id", "to_id", "ids", "replaces"), ids),
            **dict.fromkeys(("time", "since", "until", "expires", "as_of"), _TIMES),
            "id": ids + others,
            "batch": [each["batch"] for each in written],
            "scope": ["global", "project:shop", "agent:a"],
            "name": ["ann", "bob"],
            "conversation": ["c"],
            "task": ["t"],
        }

    def run(self, examples, first_seed):
        document = self._api.request("GET", "/openapi.json")[1]
        schema = schemathesis.openapi.from_dict(document)
        names = [name for name in OPERATIONS if name not in ("shutdown", *_LAST)]
        assert {f"/api/{name}" for name in OPERATIONS} == document["paths"].keys()
        for name in (*names, *_LAST):
            self._fuzz(name, schema[f"/api/{name}"]["POST"], examples, first_seed)

    def _fuzz(self, name, operation, examples, first_seed):
        modes = [GenerationMode.POSITIVE] * 2 + [GenerationMode.NEGATIVE]

        @seed(first_seed)
        @settings(
            max_examples=examples,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.sampled_from(modes).flatmap(lambda mode: operation.as_strategy(generation_mode=mode)))
        def send(case):
            body = self._confined(name, case.body)
            status, answer = self._api.request("POST", f"/api/{name}", body)
            self.statuses[status] += 1
            lacks_a_model = status == 503 and "not installed" in answer["error"]["message"]
            if (status >= 500 and not lacks_a_model) or (status >= 400 and not answer["error"]["hint"]):
                self.failures.setdefault((name, status, answer["error"]["message"][:40]), (body, answer))
            elif status == 200:
                OPERATIONS[name].result.model_validate(answer, strict=False)

        send()

    def _confined(self, name, body):
        if not isinstance(body, dict):
            body = [body] if isinstance(body, str | int | float | list) else {}
            if body:
                return body
        if name == "install_model" and not isinstance(body.get("source"), str):
            body = body | {"source": "none"}  # or it would download
        if isinstance(patch := body.get("patch"), dict):
            body = body | {"patch": {_among(list(FEATURES.settings), key): value for key, value in patch.items()}}
        return self._value(body, "", OPERATIONS[name].access is Access.OWNER or name == "hook")

    def _value(self, value, key, takes_places):
        is_place = takes_places and _PLACE.search(key)
        if isinstance(value, dict):
            return {name: self._value(each, key if is_place else name, takes_places) for name, each in value.items()}
        if isinstance(value, list):
            return [self._value(each, key, takes_places) for each in value]
        if not isinstance(value, str):
            return value
        if key.endswith("url"):
            return self._url
        if is_place:
            return f"{self._folder}/x{value.replace('/', '_').replace(chr(92), '_')}"
        return _among([*self._likely[key] * 3, value], value) if key in self._likely else value


def _among(choices, text):
    return choices[zlib.crc32(text.encode(errors="replace")) % len(choices)]
