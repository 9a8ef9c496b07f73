"""`store/effects.py` names all that follows a change of a memory."""

import gc
import re

from remory.store import effects
from remory.store.journal_cursor import JournalCursor


def listed_after(words):
    listing = effects.__doc__.split(words)[1].split("\n\n")[1]
    return sorted(re.findall(r"^- `(.+?)`", listing, re.MULTILINE))


def test_it_names_the_triggers_on_memory(engine):
    triggers = engine.sql("SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'memory'")
    assert listed_after("these triggers") == sorted(name for (name,) in triggers)


def test_it_names_the_cursors_in_the_journal(engine):
    cursors = {each.name for each in gc.get_objects() if type(each) is JournalCursor}
    assert listed_after("these cursors") == sorted(cursors)
