"""The store against a model of two dictionaries, through any order of writes, undos, erasures and reopenings."""

import os
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from remory.base.home import Home
from remory.store.keyfile import Wrapping
from tests.faults.asking import outcome
from tests.features.backup.support import seal_cheaply
from tests.support.engine import InProcess

WORDS = ("heron", "ferry", "marmalade", "杭州")
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join)
scopes = st.sampled_from(["global", "project:shop"])
paths = st.sampled_from([None, None, "a", "b"])
picks = st.integers(0, 1000)


@dataclass(frozen=True)
class Row:
    text: str
    scope: str
    path: str | None = None
    reason: str | None = None
    successor: str | None = None
    occurrences: int = 1
    edit: int = 0
    """Stands for the time of its last edit, which undo compares too."""


@dataclass
class Change:
    rows: dict
    """By memory id, or by the two ends of a link: the states before and after."""
    undone_by: str | None = None


class Store(RuleBasedStateMachine):
    template: Home

    def __init__(self):
        super().__init__()
        self.home = replace(self.template, folder=Path(tempfile.mkdtemp(dir=self.template.folder.parent)))
        shutil.copytree(self.template.folder, self.home.folder, dirs_exist_ok=True)
        self.engine = InProcess(self.home)
        self.state, self.changes, self.erased, self.edits = {}, {}, set(), 0

    def teardown(self):
        try:
            assert self.engine.call("verify")["ok"]
        finally:
            self.engine.engine.close()
            shutil.rmtree(self.home.folder)

    @property
    def rows(self):
        return {id: row for id, row in self.state.items() if isinstance(row, Row)}

    def pick(self, number):
        return list(self.rows.items())[number % len(self.rows)]

    def active(self, **wanted):
        matches = (id for id, row in self.rows.items() if not row.reason and wanted.items() <= vars(row).items())
        return next(matches, None)

    def expect(self, refusal, operation, /, **arguments):
        answer = outcome(self.engine, operation, {name: value for name, value in arguments.items() if value})
        assert answer.get("error", {}).get("code") == (refusal or None), answer
        return None if refusal else answer

    def commit(self, answer, afters, *, is_edit=True):
        self.edits += 1
        rows = {}
        for key, after in afters.items():
            if after != self.state.get(key):
                stamped = replace(after, edit=self.edits) if is_edit and isinstance(after, Row) else after
                rows[key], self.state[key] = (self.state.get(key), stamped), stamped
        if rows:
            self.changes[answer["batch"]] = Change(rows)

    def is_taken(self, id, row):
        return bool(not row.reason and row.path and self.active(scope=row.scope, path=row.path) not in (None, id))

    @rule(text=texts, scope=scopes, path=paths)
    def remember(self, text, scope, path):
        answer = self.expect(None, "remember", text=text, scope=scope, path=path)
        holder = path and self.active(scope=scope, path=path)
        twins = [id for id, row in self.rows.items() if (row.text, row.scope, row.reason) == (text, scope, None)]
        twin = holder or next((id for id in twins if not (path and self.state[id].path)), None)
        if holder and holder not in twins:
            status, after = "updated", Row(text, scope, path, edit=self.state[holder].edit)
        elif row := self.state.get(twin):
            status, after = "duplicate", replace(row, occurrences=row.occurrences + 1, path=path or row.path)
        else:
            status, after = "created", Row(text, scope, path)
        assert (answer["status"], answer["id"] if answer["id"] in self.state else None) == (status, twin)
        self.commit(answer, {answer["id"]: after})

    @precondition(lambda self: self.rows)
    @rule(number=picks, text=texts, scope=scopes)
    def update(self, number, text, scope):
        id, row = self.pick(number)
        after = replace(row, text=text, scope=scope)
        refusal = (row.reason or self.is_taken(id, after)) and "conflict"
        if answer := self.expect(refusal, "update", id=id, text=text, scope=scope):
            self.commit(answer, {id: after})

    @precondition(lambda self: self.active())
    @rule(number=picks, text=texts)
    def supersede(self, number, text):
        id, row = self.pick(number)
        if not row.reason:
            answer = self.engine.call("remember", text=text, replaces=id, dedup=False)
            heir = answer["id"]
            links = {tuple(heir if end == id else end for end in key): True for key in self.links if id in key}
            retired = replace(row, reason="replaced", successor=heir)
            self.commit(answer, {id: retired, heir: Row(text, row.scope, row.path), **links})

    @precondition(lambda self: self.rows)
    @rule(number=picks)
    def forget(self, number):
        id, row = self.pick(number)
        self.commit(self.expect(None, "forget", id=id), {id: replace(row, reason="forgotten", successor=None)})

    @precondition(lambda self: self.rows)
    @rule(number=picks)
    def bring_back(self, number):
        id, row = self.pick(number)
        after = replace(row, reason=None, successor=None)
        if answer := self.expect(self.is_taken(id, after) and "conflict", "bring_back", id=id):
            self.commit(answer, {id: after})

    @property
    def links(self):
        return {key for key, value in self.state.items() if value is True}

    @precondition(lambda self: len(self.rows) > 1)
    @rule(one=picks, other=picks)
    def link(self, one, other):
        ends = self.pick(one)[0], self.pick(other)[0]
        if ends not in self.state and (answer := self.expect(ends[0] == ends[1] and "invalid", "link", **_ends(ends))):
            self.commit(answer, {ends: True})

    def is_undone(self, batch):
        later = self.changes[batch].undone_by
        return later is not None and not self.is_undone(later)

    @precondition(lambda self: self.changes)
    @rule(number=st.one_of(st.integers(0, 2), picks))
    def undo(self, number):
        batch, change = list(self.changes.items())[-1 - number % len(self.changes)]
        original, afters = dict(self.state), {}
        rows = {key: states for key, states in change.rows.items() if self.erased.isdisjoint(_ids(key))}
        is_refused = self.is_undone(batch) or not rows
        for key, (before, after) in reversed(rows.items()):
            is_refused |= self.state.get(key) != after
            if isinstance(after, Row):
                before = before or replace(after, reason="undone", successor=None, edit=-self.edits)
                is_refused |= self.is_taken(key, before)
            self.state[key] = afters[key] = before
        self.state = original
        if answer := self.expect(is_refused and "conflict", "undo", batch=batch):
            self.commit(answer, afters, is_edit=False)
            change.undone_by = answer["batch"]

    @precondition(lambda self: len(self.rows) > 2)
    @rule(number=picks)
    def erase(self, number):
        id, _ = self.pick(number)
        self.expect(None, "erase", id=id)
        self.erased.add(id)
        self.state = {key: value for key, value in self.state.items() if id not in _ids(key)}
        self.expect("not_found", "get", id=id)

    @rule()
    def reopen(self):
        self.engine.call("lock")
        self.expect("locked", "remember", text="refused")
        self.engine.call("unlock")

    @invariant()
    def lists_agree(self):
        listed = self.engine.call("list", status="any", limit=1000)["memories"]
        assert {
            each["id"]: (each["text"], each["scope"], each.get("path"), each.get("reason"), each.get("occurrences", 1))
            for each in listed
        } == {id: (row.text, row.scope, row.path, row.reason, row.occurrences) for id, row in self.rows.items()}
        ends = "SELECT a.id, b.id FROM link JOIN memory a ON a.n = link.source JOIN memory b ON b.n = link.target"
        assert set(self.engine.sql(ends)) == self.links

    @invariant()
    def recall_agrees(self):
        """It finds the active memories that hold the word, and beyond those only heirs."""
        word = WORDS[self.edits % len(WORDS)]
        found = {hit["id"] for hit in self.engine.hits(word, limit=100)}
        active = {id for id, row in self.rows.items() if not row.reason}
        holders = {id for id in active if word in self.state[id].text}
        assert holders <= found <= holders | (active & {row.successor for row in self.rows.values()})


def _ends(ends):
    return {"from_id": ends[0], "to_id": ends[1]}


def _ids(key):
    return {key} if isinstance(key, str) else set(key)


def test_the_store_agrees_with_the_model(home, monkeypatch):
    monkeypatch.setattr(Wrapping, "seal", seal_cheaply)
    with InProcess():
        Store.template = home
    examples = int(os.environ.get("STORE_MODEL_EXAMPLES", 8))
    limits = settings(
        max_examples=examples,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # a failure prints its steps; shrinking them would take many minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(examples)(Store), settings=limits)
