"""A dialect's tools on an engine inside the test process."""

import json

import pytest

from remory.errors import RemoryError
from remory.server.dialects.dialect import Caller
from remory.vault.access import Credentials


class Speaking:
    def __init__(self, dialect, engine, agent=None, directory=None):
        self._dialect, self._engine = dialect, engine.engine
        self._credentials = Credentials(agent=agent, directory=directory)

    def __call__(self, tool, /, **arguments):
        return json.loads(json.dumps(self._dialect.call(tool, Caller(self._engine, self._credentials), arguments)))

    def refusal(self, tool, /, **arguments):
        with pytest.raises(RemoryError) as raised:
            self(tool, **arguments)
        assert raised.value.hint, "every refusal names a remedy"
        return raised.value
