import http.client
from urllib.parse import urlsplit

import pytest

from remory.base.limits import MAX_REQUEST_BYTES
from remory.operations import OPERATIONS, TOOL_SETS
from tests.support.served import Api

PREFIXES = ["", *(f"/{name}" for name in TOOL_SETS)]
ROUTES = [
    *(("POST", f"/api/{name}") for name in OPERATIONS),
    *(("POST", f"{prefix}/{end}") for prefix in PREFIXES for end in ("mcp", "messages/")),
    *(("GET", f"{prefix}/sse") for prefix in PREFIXES),
    *(
        ("GET", path)
        for path in ("/api/settings", "/api/events", "/openapi.json", "/docs", "/", "/health/../api/events")
    ),
    ("PUT", "/api/settings"),
    ("OPTIONS", "/api/recall"),
]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer é"}, 401),
        ({"Origin": "https://pages.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Host": "pages.example"}, 403),
        ({"Host": "localhost.pages.example"}, 403),
    ],
)
def test_every_route_refuses(api, headers, status):
    answers = {(method, path): api.request(method, path, {}, headers) for method, path in ROUTES}
    assert {route: got for route, (got, _) in answers.items() if got != status} == {}
    assert all(body["error"].keys() == {"code", "message", "hint"} for _, body in answers.values())


def test_health_needs_no_token_but_the_right_host(api):
    assert api.request("GET", "/health", headers={"Authorization": None})[1]["state"] == "open"
    assert api.request("GET", "/health", headers={"Host": "pages.example"})[0] == 403


def test_an_agents_token_cannot_borrow_another_name_or_the_owners_routes(api):
    agent = Api(api.url, api.call("issue_token", name="reader", read_only=True)["token"])
    assert agent.request("POST", "/api/remember", {"text": "x"}, {"X-Remory-Agent": "writer"})[0] == 403
    assert [agent.request("GET", path)[0] for path in ("/api/settings", "/api/events")] == [403, 403]
    assert api.request("POST", "/api/agents", headers={"X-Remory-Agent": "writer"})[0] == 403
    assert api.request("POST", "/api/status", headers={"X-Remory-Agent": "owner"})[0] == 400
    api.call("revoke_agent", name="reader")
    assert agent.request("POST", "/api/status")[0] == 401


def test_a_locked_engine_tells_an_agent_to_wait_and_refuses_a_stranger(api):
    agent = Api(api.url, api.call("issue_token", name="patient")["token"])
    api.call("lock")
    status, body = agent.request("POST", "/api/remember", {"text": "x"})
    stranger = Api(api.url, "remory_wrong").request("POST", "/api/status")[0]
    unlocking = agent.request("POST", "/api/unlock")[0]
    api.call("unlock")
    assert (status, stranger, unlocking) == (423, 401, 403)
    assert "remory unlock" in body["error"]["hint"]


def test_the_size_limit_is_exact_however_the_body_is_sent(api):
    padded = b'{"text": "padded"}'.ljust(MAX_REQUEST_BYTES)
    assert api.request("POST", "/api/remember", padded)[0] == 200
    status, body = api.request("POST", "/api/remember", padded + b" ")
    assert (status, "16 MB" in body["error"]["message"]) == (413, True)
    for body, headers in ((iter([padded, b" "]), {}), (None, {"Content-Length": str(10**12)})):
        connection = http.client.HTTPConnection(urlsplit(api.url).netloc)
        connection.request("POST", "/api/remember", body, {"Authorization": f"Bearer {api.token}", **headers})
        with connection.getresponse() as response:
            assert response.status == 413
        connection.close()
