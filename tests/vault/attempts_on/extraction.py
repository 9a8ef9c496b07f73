from tests.support.engine import HIDDEN, MINE
from tests.support.reader import give_reader

OPERATIONS = ("extracted", "topics")


def attempts(engine, ids):
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    message = {"id": "1", "conversation": "d", "role": "user", "text": "I prefer tea. Book the flight to zanzibar."}
    give_reader(engine, {"I prefer tea.": "preference"})
    engine.call("add_messages", messages=[message], scope=HIDDEN)
    engine.call("extract_again", wait=True)
    (fact,) = engine.call("list", kind="preference")["memories"]
    engine.call("update", id=fact["id"], scope=MINE)
    return {
        "extracted": [{"id": ids["hidden"]}, {"id": ids["mine"]}, {"id": fact["id"]}],
        "topics": [{}, {"scope": HIDDEN}, {"topic": "zanzibar"}],
    }
