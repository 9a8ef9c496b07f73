"""Raising questions as a user would."""

OLD, NEW = "The staging port is 8080.", "The staging port is 9090."
TWINS = ("We deploy on Fridays.", "We deploy on Fridays!", "we deploy on fridays")


def questions(caller, **arguments):
    return caller.call("review", **arguments)["items"]


def only(caller, **arguments):
    (item,) = questions(caller, **arguments)
    return item


def conflict(engine, old=OLD, new=NEW, **shared):
    ids = [engine.remember(old, **shared), engine.remember(new, **shared)]
    engine.settle()
    return next(item for item in questions(engine, kind="conflict") if item["memory_ids"] == ids)


def option_ids(item):
    return [option["id"] for option in item["options"]]
