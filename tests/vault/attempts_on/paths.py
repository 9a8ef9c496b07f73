from tests.support.engine import HIDDEN, MINE

OPERATIONS = ("tree", "move_path", "forget_path", "boot", "draft_boot", "priorities")


def attempts(engine, ids):
    engine.remember("zanzibar again", path="places/zanzibar", scope=HIDDEN)
    engine.remember("mine", path="places/home", scope=MINE)
    engine.remember("The user lives in Zanzibar", path="boot/user")
    engine.remember("I like Zanzibar", kind="preference")
    return {
        "tree": [{"depth": 5}, {"path": "places"}, {"scope": HIDDEN}],
        "move_path": [{"path": "places", "to": "lands"}, {"path": "places", "to": "x", "scope": HIDDEN}],
        "forget_path": [{"path": "places"}, {"path": "places", "scope": HIDDEN}, {"path": "boot"}],
        "boot": [{}],
        "draft_boot": [{"path": "boot/user"}],
        "priorities": [{}, {"scope": HIDDEN}],
    }
