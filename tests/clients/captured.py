"""What Remory made of a conversation, read through its REST API."""

import re
import time

from tests.clients.drivers import write
from tests.support.served import wait_for


class Captured:
    def __init__(self, api, saved):
        self.api = api
        self._saved = saved

    def turns(self, role, status="active"):
        memories = self.api.call("list", kind="message", status=status, order="oldest", limit=200)["memories"]
        return [memory["text"] for memory in memories if memory["role"] == role]

    def queries(self):
        """What the hooks searched for, oldest first."""
        reads = self.api.call("recall_log", only_agents=True)["reads"]
        return [read["query"] for read in reversed(reads) if read["operation"] == "hook" and "query" in read]

    def expect(self, user, assistant, archived=()):
        """Asserts that these turns, and no others, were captured, in this order.

        A `*` stands for any text, where more than one form is right. The scenarios put NOISE in all that is not the
        person's, and no `*` matches that or markup. `archived` has the person's withdrawn turns, then their answers.
        """
        expected = {"user": list(user), "assistant": list(assistant), "archived": list(archived)}
        write(self._saved / "expected.json", expected)
        wait_for(lambda: assistant[-1] in self.turns("assistant"), "the last answer to be captured", 30)
        time.sleep(2)  # for whatever should not come
        found = {
            "user": self.turns("user"),
            "assistant": self.turns("assistant"),
            "archived": self.turns("user", "archived") + self.turns("assistant", "archived"),
        }
        found = {name: [_as_expected(text, expected[name]) for text in texts] for name, texts in found.items()}
        assert found == expected, f"captured {found}"


def _as_expected(text, patterns):
    """The pattern that `text` matches, or else `text`."""
    for pattern in patterns:
        if re.fullmatch("(?:(?!NOISE)[^<])*".join(map(re.escape, pattern.split("*"))), text):
            return pattern
    return text
