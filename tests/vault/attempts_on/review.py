from tests.features.review.asking import conflict
from tests.support.engine import HIDDEN

OPERATIONS = ("review", "answer")


def attempts(engine, ids):
    hidden = conflict(engine, "The zanzibar ferry leaves at 8.", "The zanzibar ferry leaves at 9.", scope=HIDDEN)["id"]
    return {
        "review": [{"detail": True, "held": True}, {"scope": HIDDEN}, {"id": hidden, "detail": True}],
        "answer": [{"id": hidden, "option": "keep_new"}, {"id": hidden, "text": "It leaves at ten."}],
    }
