from tests.features.dream.dreaming import dream, happened


def test_insights_are_found_by_the_anchor_or_the_entity_of_a_source(engine):
    happened(engine, ["The nightly backup job timed out"] * 3, anchor="OPS-7")
    happened(engine, ["Ann Lee joined the platform team. The printer crashed"] * 3)
    dream(engine)
    engine.call("answer_dream", option="approve")

    def about(name):
        page = engine.call("insights", about=name)
        return page["total"], ["backup" in each["memory"]["text"] for each in page["insights"]]

    assert engine.call("insights")["total"] == 2
    assert about("OPS-7") == (1, [True])
    assert about("ann") == about("Ann Lee") == (1, [False])
    assert about("OPS-8") == (0, [])
