from tests.features.graph.test_names import JANUARY, JUNE, holders, kinds


def test_the_reader_finds_names_and_handovers(with_models, serving):
    serving.remember("sarah owns the billing service, ask her first", time=JANUARY)
    serving.remember("sarah left, so daniel owns the billing service now", time=JUNE)
    serving.remember("王芳下周去上海出差")
    serving.remember("Backups run on Mondays. Press Cancel, then Close the window.")
    serving.settle()
    found = kinds(serving)
    assert {"Sarah": "person", "Daniel": "person", "王芳": "person", "上海": "place"}.items() <= found.items()
    assert not {"Backups", "Mondays", "Press", "Cancel", "Close"} & found.keys()
    assert holders(serving, "billing service") == ["Daniel"]
    assert holders(serving, "billing service", as_of="March 2025") == ["Sarah"]
    assert serving.call("verify")["problems"] == []
