from tests.support.engine import HIDDEN, MINE

OPERATIONS = ("dream", "insights", "propose")


def attempts(engine, ids):
    for scope, place in ((HIDDEN, "zanzibar"), (MINE, "shared")):
        for day in (1, 2, 3):
            text, time = f"The {place} build failed at night", f"2026-03-0{day}T09:00:00+00:00"
            moved = engine.remember(text, kind="event", time=time, scope=scope)
    engine.call("change_settings", patch={"dream.auto_approve_changes": True})
    engine.call("dream", wait=True)
    assert engine.call("insights")["total"] == 2
    engine.call("update", id=moved, text="The zanzibar build failed too", scope=HIDDEN)
    hidden = engine.remember("Zanzibar, from before the limit!", scope=HIDDEN)
    proposal = {"kind": "fact", "text": "From before the limit.", "sources": [hidden[:8]], "replaces": [hidden[:8]]}
    return {
        "dream": [{"wait": True}],
        "insights": [{}, {"scope": HIDDEN}],
        "propose": [{}, {"scope": HIDDEN}, {"proposals": [proposal]}],
    }
