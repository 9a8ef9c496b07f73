"""A real engine inside the test process, with a clock that the test can move."""

from datetime import datetime

import pytest

from remory.base.clock import DAY, system_clock, to_micros
from remory.base.home import Home
from remory.engine.engine import Engine
from remory.errors import RemoryError
from remory.operations import OPERATIONS
from remory.store.ageing import CLOCK_SEEN
from remory.vault.access import Credentials
from tests.support.served import wait_for

MINE, HIDDEN = "project:mine", "project:zanzibar"
"""For tests of permissions: the scope that an agent is limited to, and one that it must learn nothing of."""


class Caller:
    def __init__(self, engine, credentials):
        self.engine = engine
        self._credentials = credentials

    def call(self, operation, /, **arguments):
        return self.engine.run(OPERATIONS[operation].parse(arguments), self._credentials).to_json()

    def refusal(self, operation, /, **arguments):
        with pytest.raises(RemoryError) as raised:
            self.call(operation, **arguments)
        assert raised.value.hint, "every refusal names a remedy"
        return raised.value

    def remember(self, text, **arguments):
        return self.call("remember", text=text, **arguments)["id"]

    def say(self, conversation, *turns, **shared):
        """Each turn is a text, or the fields of a message."""
        messages = [
            {"id": str(number), "conversation": conversation, "role": "user", **shared}
            | ({"text": turn} if isinstance(turn, str) else turn)
            for number, turn in enumerate(turns)
        ]
        return self.call("add_messages", messages=messages)

    def hits(self, query, **arguments):
        return self.call("recall", query=query, **arguments)["results"]

    def texts(self, query, **arguments):
        return [hit["text"] for hit in self.hits(query, **arguments)]

    def listed(self, **arguments):
        return [memory["text"] for memory in self.call("list", **arguments)["memories"]]

    def settle(self):
        wait_for(lambda: self.call("status")["pending_jobs"] == 0, "background jobs", 240)


class InProcess(Caller):
    """Use as a context manager. It calls as the owner."""

    def __init__(self, home=None, *, serving=False):
        self._offset = 0
        home = home or Home.from_environment()
        home.create()
        super().__init__(Engine(home, lambda: system_clock() + self._offset, serving=serving), Credentials())
        self.problem = self.engine.start()

    def agent(self, name="helper", directory=None):
        return Caller(self.engine, Credentials(agent=name, directory=directory))

    def owner_in(self, directory):
        return Caller(self.engine, Credentials(directory=directory))

    def set_time(self, moment):
        self._offset = to_micros(datetime.fromisoformat(moment)) - system_clock()
        self._live_through()

    def pass_days(self, days):
        self.jump_days(days)
        self._live_through()

    def jump_days(self, days):
        """Moves the clock as a fault does, or a time with the computer off."""
        self._offset += int(days * DAY)

    def _live_through(self):
        if self.engine._vault:
            self.sql("REPLACE INTO meta VALUES (?, ?)", CLOCK_SEEN, f"[{system_clock() + self._offset}]")

    @property
    def database(self):
        return self.engine._vault.database

    def sql(self, statement, *parameters):
        with self.database.write() as connection:
            return connection.execute(statement, parameters).fetchall()

    def everything_stored(self):
        """Every value of every table, decrypted. The terms of `keyword` are in `keyword_instance`."""
        tables = self.sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'keyword'")
        return repr([self.sql(f"SELECT * FROM {name}") for (name,) in tables]).lower()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.engine.close()


def files_holding(folder, text):
    needles = [text.encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    return [
        path for path in folder.rglob("*") if path.is_file() and any(needle in path.read_bytes() for needle in needles)
    ]
