from tests.support.engine import HIDDEN, MINE

OPERATIONS = ("dialect_settings", "change_dialect_settings")


def attempts(engine, ids):
    engine.call("change_dialect_settings", scope=HIDDEN)
    engine.agent("other").call("change_dialect_settings", scope=HIDDEN, identity="zanzibar")
    return {"change_dialect_settings": [{"scope": MINE}, {"scope": HIDDEN}], "dialect_settings": [{}]}
