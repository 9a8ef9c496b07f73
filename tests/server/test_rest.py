import json
import re

import pytest

from remory.base.endpoint import Endpoint
from remory.client.http import HttpClient
from remory.operations import OPERATIONS


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", "/api/remember", b"{nope", 400, "not valid JSON"),
        ("POST", "/api/remember", b'{"text": "\xff"}', 400, "not valid JSON"),
        ("POST", "/api/remember", b"[" * 100_000, 400, "nested too deeply"),
        ("POST", "/api/remember", b"[]", 400, "JSON object"),
        ("POST", "/api/remember", b"", 400, "`text` is required"),
        ("POST", "/api/remember", json.dumps({"text": "x" * 2_000_000}).encode(), 413, "1 MB"),
        ("POST", "/api/list", b'{"offset": 99999999999999999999999}', 400, "`offset`"),
        ("POST", "/api/get", b'{"id": "0000aaaa"}', 404, "0000aaaa"),
        ("POST", "/api/remembr", b"{}", 404, "/api/remember"),
        ("GET", "/api/recall", None, 405, "POST"),
        ("PUT", "/api/settings", b'{"patch": {"nope": 1}}', 400, "nope"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause_and_a_remedy(api, method, path, body, status, named):
    got, answer = api.request(method, path, body)
    assert got == status
    assert named in answer["error"]["message"] + answer["error"]["hint"]
    assert answer["error"]["hint"]


@pytest.mark.parametrize(
    ("body", "stored"),
    [
        ('{"text": "Đà Nẵng 中文 🎉"}'.encode(), "Đà Nẵng 中文 🎉"),
        ('{"text": "with a mark"}'.encode("utf-8-sig"), "with a mark"),
        (rb'{"text": "whole \ud83c\udf89 half \ud83c"}', "whole 🎉 half \ufffd"),
        (rb'{"text": "not an escape \\ud83c"}', r"not an escape \ud83c"),
    ],
)
def test_text_round_trips(api, body, stored):
    _, written = api.request("POST", "/api/remember", body)
    assert api.call("get", id=written["id"])["text"] == stored


def test_the_settings_routes(api):
    status, changed = api.request("PUT", "/api/settings", {"patch": {"recall.display.max_display_items": 5}})
    assert (status, "batch" in changed) == (200, True)
    assert api.request("GET", "/api/settings")[1]["values"]["recall.display.max_display_items"] == 5


def test_openapi_describes_every_operation(api):
    _, document = api.request("GET", "/openapi.json")
    assert document["paths"].keys() == {f"/api/{name}" for name in OPERATIONS}
    referenced = set(re.findall(r"#/components/schemas/(\w+)", json.dumps(document)))
    assert referenced == document["components"]["schemas"].keys()
    assert document["components"]["schemas"]["Remember"]["required"] == ["text"]


def test_the_event_stream_follows_changes_and_the_lock(api):
    stream = HttpClient(Endpoint(api.url, api.token, 0)).events()
    events = iter(stream)
    first = next(events)
    api.call("remember", text="something new")
    assert next(each for each in events if each.revision != first.revision).status.memories == first.status.memories + 1
    api.call("lock")
    assert next(each for each in events if each.engine.state == "locked").status is None
    api.call("unlock")
    stream.close()
    assert all(each.engine.state in ("locked", "open") for each in events)
