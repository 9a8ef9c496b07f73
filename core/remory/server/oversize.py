"""Refusing a request that is too large, in the form that each transport's clients understand."""

import json

from starlette.responses import JSONResponse

from remory.errors import TooLarge

METHOD = "remory/tooLarge"
_INVALID_REQUEST = -32600


def too_large() -> TooLarge:
    return TooLarge("The request is over the limit of 16 MB.", "Send it in smaller parts; one text can have 1 MB.")


def stand_in(path: str, request_id: int | str | None) -> bytes:
    """Returns a small request in place of an SSE client's large one, or raises TooLarge for other clients.

    An SSE client waits for answers on its stream, and would hang on an HTTP error.
    """
    if request_id is None or not path.endswith("/messages/"):
        raise too_large()
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "method": METHOD}).encode()


def reply(request_id: int | str | None) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": _INVALID_REQUEST, "message": str(too_large())}}


def refusal() -> JSONResponse:
    return JSONResponse(reply(None), TooLarge.http_status)
