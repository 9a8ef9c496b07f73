from tests.support.engine import HIDDEN, MINE

OPERATIONS = ("entities", "entity", "timeline", "neighbours", "graph_search")


def attempts(engine, ids):
    engine.remember("Ann joined the search team. Ann reports to Bob.", scope=MINE)
    engine.remember("Ann Zanzibar, also known as Zanzibari, moved to the zanzibar team.", scope=HIDDEN)
    engine.remember("Bob lives in Zanzibar. Zanzibar Man reports to Bob.", scope=HIDDEN)
    engine.call("alias", name="Bob", alias="Zanzibar Bob")
    engine.call("alias", name="Bob", alias="Zanzibar Man")
    names = [{"name": name} for name in ("Ann", "Bob", "Zanzibari", "zanzi")] + [{"name": "Ann", "scope": HIDDEN}]
    return {
        "entities": [{}, {"query": "zan"}, {"scope": HIDDEN}, {"as_of": "now"}],
        "entity": names,
        "timeline": names,
        "neighbours": [{**each, "depth": 6, "past": True} for each in names],
        "graph_search": [{"query": query} for query in ("Where does Ann's manager live?", "Zanzibari", "who moved")],
    }
