"""pi's sessions: a tree of entries, in which the conversation is the path back from the last one."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np

from remory.features.capture.formats import prompts
from remory.features.capture.formats.base import Reader, Said, Undone, name_of, object_in, text_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn
from remory.store.origins import ASSISTANT, EXTERNAL, TEMPLATE, USER

_ROOT = hash(None)
_UNSTATED = 0


class PiReader(Reader):
    source = "pi"
    forks_keep_ids = True

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__(state)
        self._ids = array("q")
        self._parents = array("q")
        self._abandoned: set[int] = set()

    def prescan(self, record: Record) -> None:
        if id := _entry_id(record):
            self._ids.append(hash(id))
            self._parents.append(hash(name_of(record["parentId"])) if "parentId" in record else _UNSTATED)

    def end_prescan(self) -> None:
        super().end_prescan()
        ids = np.asarray(self._ids)
        # An entry whose parent is lost follows the entry before it, or one broken line would cost all earlier ones.
        is_known = np.isin(self._parents, ids)
        on_path = np.zeros(len(ids), bool)
        wanted = None
        for place in reversed(range(len(ids))):
            if wanted in (None, self._ids[place]):
                on_path[place] = True
                parent = self._parents[place]
                wanted = parent if is_known[place] or parent == _ROOT else None
        self._abandoned = set(np.setdiff1d(ids[~on_path], ids[on_path]).tolist())

    def read(self, record: Record) -> Iterator[Turn | Undone]:
        if record.get("type") == "session":
            self._note_session(record.get("id"), record.get("cwd"))
            return
        id, last = _entry_id(record), self.state.get("last")
        if id:
            if "parentId" in record and name_of(record["parentId"]) != last:
                self._require_prescan()
            self.state["last"] = id
        message = object_in(record, "message")
        if record.get("type") != "message" or message.get("role") not in ("user", "assistant"):
            return
        stamp = record.get("timestamp") or message.get("timestamp")
        if not id:  # version 1 had no ids, and no branches
            self.state["unnamed"] = self.state.get("unnamed", 0) + 1
            id = f"message-{self.state['unnamed']}"
        if hash(id) in self._abandoned:
            yield Undone(self.conversation, id)
        else:
            yield from self._parse_message(id, message, stamp)

    def _parse_message(self, id: str, message: Record, stamp: object) -> Iterator[Turn]:
        text = text_of(message.get("content"))
        return self._turns(id, _prompt(text) if message["role"] == USER else [Said(ASSISTANT, text)], stamp)


def _prompt(text: str) -> list[Said]:
    """Sorts out a prompt. pi puts a skill's or a file's text before what was typed, and leaves a template unmarked."""
    for opening, closing, role in (("<skill name=", "</skill>", TEMPLATE), ("<file name=", "</file>", EXTERNAL)):
        if text.startswith(opening) and closing in text:
            included, _, typed = text.rpartition(closing)
            return [Said(USER, typed.strip()), Said(role, included + closing)]
    return [Said(TEMPLATE if prompts.looks_like_template(text) else USER, text)]


def _entry_id(record: Record) -> str | None:
    return None if record.get("type") == "session" else name_of(record.get("id"))
