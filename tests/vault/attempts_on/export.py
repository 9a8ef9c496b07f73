OPERATIONS = ("export_memory",)


def attempts(engine, ids):
    return {"export_memory": [{"id": ids[name]} for name in ("hidden", "mine", "far", "old")]}
