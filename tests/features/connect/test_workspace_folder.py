from remory.features.connect.clients import CLIENTS
from remory.features.connect.server_entry import Entry, stdio_entry


def test_only_cursor_is_asked_to_name_its_folder(home):
    entries = {name: stdio_entry(client, home, Entry({})) for name, client in CLIENTS.items()}
    assert [name for name, entry in entries.items() if "--directory=${workspaceFolder}" in entry["args"]] == ["cursor"]
