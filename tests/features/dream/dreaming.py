"""What the tests of Dream share."""

from datetime import date, timedelta

TRIPLETS = (
    "The staging server listens on port 8443.",
    "the staging server listens on port 8443",
    "The staging server listens on port 8443!",
)
FIRST_TUESDAY = date(2026, 3, 3)


def dream(engine):
    """Its diary."""
    return engine.call("diary", batch=engine.call("dream", wait=True)["batch"])


def kinds(diary):
    return [proposal["kind"] for proposal in diary["proposals"]]


def written(diary):
    return [
        each["text"] for proposal in diary["proposals"] for change in proposal["changes"] for each in change["after"]
    ]


def set_to(engine, **values):
    engine.call("change_settings", patch={f"dream.{key}": value for key, value in values.items()})


def happened(engine, texts, every=1, **fields):
    """As events, `every` so many days from a Tuesday on."""
    days = (FIRST_TUESDAY + timedelta(days=every * place) for place in range(len(texts)))
    fields = {"kind": "event"} | fields
    return [engine.remember(text, time=f"{day}T12:00:00", **fields) for text, day in zip(texts, days, strict=True)]


def untidy(engine):
    """Gives a dream a merge, a changed fact and an insight to propose."""
    ids = [engine.remember(text) for text in TRIPLETS]
    ids += [engine.remember(f"The office wifi is on channel {number}") for number in (6, 11)]
    engine.call("link", from_id=ids[0], to_id=ids[3])
    return ids + happened(engine, ["The nightly backup job timed out"] * 3)


def picture(engine):
    """Every active memory, with all its fields, and the links between them."""
    memories = engine.call("list", limit=1000)["memories"]
    for memory in memories:
        memory.pop("disputed", None)
    return memories, engine.sql("SELECT source, target, relation FROM link ORDER BY 1, 2")
