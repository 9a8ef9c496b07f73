BED, CODE, HEAP = "The tomatoes are in the north bed.", "The shed number is 4417.", "Compost gets turned monthly."


def distilled(engine):
    ids = [engine.remember(text, topic="garden", importance=0.2) for text in (BED, CODE, HEAP)]
    return engine.call("distil", apply=True)["distillations"][0]["id"], ids


def lines(engine, note):
    return [line.removeprefix("- ") for line in engine.call("get", id=note)["text"].splitlines()]


def test_a_note_gives_up_a_fragment_that_is_forgotten_changed_or_moved(engine):
    note, (_, code, _) = distilled(engine)
    for operation, arguments in (
        ("forget", {"id": code}),
        ("update", {"id": code, "text": "The shed number is 9000."}),
        ("update", {"id": code, "scope": "project:secret"}),
        ("remember", {"text": "The shed has a padlock now.", "replaces": code}),
    ):
        batch = engine.call(operation, **arguments)["batch"]
        assert lines(engine, note) == [BED, HEAP]
        assert not [text for text in engine.texts("shed number 4417", scope="global") if "4417" in text]
        engine.call("undo", batch=batch)
        assert lines(engine, note) == [BED, CODE, HEAP]


def test_a_note_outlasts_pruning_and_merging_but_not_forgetting_the_merge(engine):
    note, (_, code, _) = distilled(engine)
    engine.call("update", id=note, importance=0.6)
    merged = engine.call("merge", ids=[code, engine.remember("Shed: 4417")], text="4417 is on the shed.")["id"]
    engine.call("prune", below_importance=0.3, apply=True)
    assert lines(engine, note) == [BED, CODE, HEAP]
    engine.call("forget", id=merged)
    assert lines(engine, note) == [BED, HEAP]


def test_a_joined_line_gives_way_to_its_other_sentences_and_an_empty_note_goes(engine):
    note, (bed, code, heap) = distilled(engine)
    engine.call("update", id=note, text=f"- Tomatoes are in the north bed, and the shed number is 4417.\n- {HEAP}")
    engine.call("forget", id=code)
    assert lines(engine, note) == [BED, HEAP]
    for id in (bed, heap):
        engine.call("forget", id=id)
    assert engine.listed() == []


def test_a_note_holds_whole_sentences_and_gives_up_parts_of_a_forgotten_one(engine):
    soil = "Samples of the soil in each bed go to Dr. Chen."
    forgotten = engine.remember(f"- {soil}", topic="garden")
    note, _ = distilled(engine)
    assert lines(engine, note) == [soil, BED, CODE, HEAP]
    engine.call("update", id=note, text=f"- Samples of the soil in each bed go to Dr.\n- Chen.\n- {BED}")
    engine.call("forget", id=forgotten)
    assert lines(engine, note) == [BED]
