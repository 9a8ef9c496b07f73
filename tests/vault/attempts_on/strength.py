from tests.support.engine import HIDDEN

OPERATIONS = ("strength", "rehearse", "fading", "prune", "distil")


def attempts(engine, ids):
    for text in ("zanzibar has cloves", "zanzibar has ferries"):
        engine.remember(text, topic="islands", scope=HIDDEN)
    engine.pass_days(200)
    return {
        "strength": [{"id": ids["hidden"]}],
        "rehearse": [{"id": ids["hidden"]}],
        "fading": [{}, {"scope": HIDDEN}, {"kind": "message"}],
        "distil": [{"apply": True}, {"scope": HIDDEN}],
        "prune": [{"below_strength": 1.0, "topic": "islands", "apply": True}, {"older_than_days": 0}],
    }
