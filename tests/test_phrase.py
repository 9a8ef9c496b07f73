import copy
import json
import pickle

import pytest

from remory.errors import NotFound, RemoryError
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.server.rest import openapi_document

NAME = "{name} {0} }{"


def test_only_a_template_that_names_a_parameter_is_filled():
    error = NotFound("No {name} among {count:,}.", 'Send {"a": 1}.', name=NAME, count=1200)
    assert str(error) == f'No {NAME} among 1,200. Send {{"a": 1}}.'
    assert NotFound(NAME).message == NotFound(NotFound(NAME).message, "{name}", name="x").message == NAME


@pytest.mark.parametrize(
    "carried",
    [
        lambda error: RemoryError.from_json(json.loads(json.dumps(error.to_json(templates=True)))),
        lambda error: Notice.model_validate_json(Notice(code="a", message=error.message, hint="").model_dump_json()),
        lambda error: pickle.loads(pickle.dumps(error)),
        copy.deepcopy,
    ],
)
def test_ids_and_parameters_survive(carried):
    error = NotFound("{count:,} failed. {cause}", count=1200, cause=Phrase("No {name!r}.", name=NAME))
    message = carried(error).message
    assert (message, message.id) == (f"1,200 failed. No {NAME!r}.", "{count:,} failed. {cause}")
    assert message.parameters["cause"].to_json() == {"id": "No {name!r}.", "parameters": {"name": repr(NAME)}}


def test_templates_are_sent_only_when_asked_for():
    error = NotFound("No {name}.", "Look again.", name="x")
    notice = Notice(code="not_found", message=error.message, hint=error.hint)
    plain = {"code": "not_found", "message": "No x.", "hint": "Look again."}
    assert error.to_json()["error"] == notice.to_json() == plain
    templates = {"templates": {"message": {"id": "No {name}.", "parameters": {"name": "x"}}}}
    assert error.to_json(templates=True)["error"] == notice.to_json(templates=True) == plain | templates


def test_rest_sends_and_describes_templates(served):
    _, body = served.request("POST", "/api/get", {"id": "0123456789abcdef"})
    assert body["error"]["templates"]["message"]["parameters"] == {"id": "0123456789abcdef"}
    described = openapi_document()["components"]["schemas"]["Notice"]["properties"]
    assert described.keys() == {"code", "message", "hint", "templates"}
