from remory.store.keyfile import Wrapping
from tests.faults.damaging import fill, survive_damage
from tests.features.backup.support import seal_cheaply


def test_a_damaged_page_gives_an_error_and_never_a_wrong_answer(home, monkeypatch):
    monkeypatch.setattr(Wrapping, "seal", seal_cheaply)
    stored, backup, first_pages = fill(home)
    for name in ("memory", "journal", "keyword_data", "meta", "setting"):
        assert survive_damage(home, first_pages[name], stored, backup), name
