"""Plays a story into an empty vault, through the operations that the owner and their agents use."""

import time
import tomllib
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from remory.base.locale import Language
from remory.client.http import Client
from remory.operations.agents import IssueToken
from remory.operations.clients import Connect
from remory.operations.dream import AnswerDream, Dream
from remory.operations.extraction import Extracted
from remory.operations.links import Link
from remory.operations.memories import AddMessages, Forget, Get, ListMemories, Remember, Update
from remory.operations.muting import Mute
from remory.operations.recall import Context, Recall
from remory.operations.settings import ChangeSettings
from remory.operations.vault import ShowRecoveryKey, Status

_CLIENT_FOLDERS = {"claude-code": ".claude", "codex": ".codex", "cursor": ".cursor"}
_CONNECTED = ("claude-code", "codex")
_PATIENCE_SECONDS = 20

Entry = dict[str, Any]


def story_in(language: Language) -> Entry:
    return tomllib.loads(Path(__file__).with_name(f"story_{language}.toml").read_text(encoding="utf-8"))


def fill(acting_as: Callable[[str | None], Client], language: Language) -> None:
    """Plays the story into the vault, and blocks. `acting_as` takes an agent's name, or None for the owner. Call it
    only inside the sandbox, since it connects agents in the home folder."""
    story, teller = story_in(language), _StoryPlayer(acting_as)
    owner = teller.owner
    owner.run(ChangeSettings(patch={"language": language, "backup.enabled": False}))
    owner.run(ShowRecoveryKey(saved=True))
    for folder in _CLIENT_FOLDERS.values():
        (Path.home() / folder).mkdir(exist_ok=True)
    for client in _CONNECTED:
        owner.run(Connect.parse({"client": client}))
    owner.run(IssueToken(name="notebook", read_only=True, scopes=["global"]))

    teller.tell(story["earlier"])
    if (night := owner.run(Dream(wait=True))).open:
        owner.run(AnswerDream(batch=night.batch, option="approve"))
    teller.tell(story["lately"])
    owner.run(Dream(wait=True))
    # These turns come in no transcript, and only transcripts are read by default.
    owner.run(ChangeSettings(patch={"extraction.facts_from": "all"}))
    teller.tell(story["today"])


def learn_from(run: Callable[[Any], Any], text: str, scope: str) -> int:
    """Stores the person's turn in a conversation with Claude Code, and returns how many notes Remory takes from it."""
    turn = {"id": "0", "conversation": uuid.uuid4().hex, "role": "user", "text": text}
    run(AddMessages.parse({"messages": [turn], "source": "claude-code", "scope": scope}))
    _wait_for_jobs(run)
    stored = run(ListMemories(conversation=turn["conversation"])).memories
    return sum(len(run(Extracted(id=message.id)).facts) for message in stored)


def _wait_for_jobs(run: Callable[[Any], Any]) -> None:
    """Waits for indexing and learning. On a very slow machine the story goes on regardless, and less is found."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while run(Status()).pending_jobs and time.monotonic() < deadline:
        time.sleep(0.05)


class _StoryPlayer:
    def __init__(self, acting_as: Callable[[str | None], Client]) -> None:
        self._acting_as = acting_as
        self.owner = acting_as(None)
        self._ids: dict[str, str] = {}
        self._now = datetime.now().astimezone().replace(microsecond=0)

    def tell(self, chapter: Entry) -> None:
        for memory in chapter.get("memories", []):
            self._remember(dict(memory))
        for conversation in chapter.get("conversations", []):
            self._converse(conversation)
        for link in chapter.get("links", []):
            ends = {"from_id": self._ids[link["from"]], "to_id": self._ids[link["to"]]}
            self.owner.run(Link.parse({**ends, "relation": link["relation"]}))
        for mute in chapter.get("mutes", []):
            self.owner.run(Mute(id=self._ids[mute["name"]], scope=mute["scope"]))
        _wait_for_jobs(self.owner.run)
        for search in chapter.get("searches", []):
            self._search(search)

    def _remember(self, entry: Entry) -> None:
        """Stores one memory. What is left of `entry` after the story's own keys are the arguments of `remember`."""
        writer, name = self._acting_as(entry.pop("by", None)), entry.pop("name", "")
        edits, is_forgotten = entry.pop("edits", []), entry.pop("forgotten", False)
        entry["time"] = self._ago(entry.pop("days_ago", 0))
        if "replaces" in entry:
            entry["replaces"] = self._ids[entry["replaces"]]
        self._ids[name] = id = writer.run(Remember.parse(entry)).id
        for text in edits:
            self.owner.run(Update(id=id, text=text))
        if is_forgotten:
            self.owner.run(Forget(id=id))

    def _converse(self, entry: Entry) -> None:
        start = self._ago(entry["days_ago"]) - timedelta(minutes=len(entry["turns"]))
        messages = [
            {
                "id": str(number),
                "conversation": entry["name"],
                "role": "assistant" if number % 2 else "user",
                "time": start + timedelta(minutes=number),
                "text": text,
            }
            for number, text in enumerate(entry["turns"])
        ]
        self._acting_as(entry["by"]).run(AddMessages.parse({"messages": messages, "scope": entry["scope"]}))

    def _search(self, entry: Entry) -> None:
        agent = self._acting_as(entry["by"])
        if "scope" in entry:
            agent.run(Context(query=entry["query"], scope=entry["scope"]))
        else:
            agent.run(Recall(query=entry["query"], limit=3))
        if "opens" in entry:
            agent.run(Get(id=self._ids[entry["opens"]]))

    def _ago(self, days: int) -> datetime:
        return self._now - timedelta(days=days)
