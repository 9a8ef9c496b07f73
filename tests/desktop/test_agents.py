import json
from pathlib import Path

from remory_desktop.agents.dialogs import AccessDialog, ChangeDialog, TokenDialog
from tests.desktop.driving import choose_path, click, pick, settle, shown_dialog, type_in, until
from tests.support.served import Api


def agent_named(engine, name):
    return next(agent for agent in engine.call("agents")["agents"] if agent["name"] == name)


def test_a_client_is_previewed_connected_limited_mended_and_disconnected(quick_window, engine):
    settings = Path.home() / ".cursor/mcp.json"
    settings.parent.mkdir()
    settings.write_text(theirs := '{"mcpServers": {"theirs": {"command": "x"}}}')
    quick_window.commands.go("agents")
    row = until(lambda: quick_window.workspace.agents.connections.client_rows.get("cursor"))

    engine.remember("The till is blue", scope="project:shop")
    engine.remember("I am left-handed", scope="global")

    click(row.start)
    asking = shown_dialog(quick_window, AccessDialog)
    click(asking.personal)
    click(asking.preview)
    dialog = shown_dialog(quick_window, ChangeDialog)
    assert '"remory"' in until(lambda: dialog.change.text) and settings.read_text() == theirs
    click(dialog.confirm)
    until(lambda: row.chip.text() == "Connected")
    assert row.note.text() == "Reads and writes: all projects\nRestart Cursor."
    assert "remory" in json.loads(settings.read_text())["mcpServers"]
    assert engine.agent("cursor").listed() == ["The till is blue"]

    click(row.limit)
    dialog = shown_dialog(quick_window, AccessDialog)
    for control in (dialog.read_only, dialog.some, dialog.confirm):
        click(control)
    assert "at least one" in dialog.problem.message.text()
    click(until(lambda: dialog.projects.get("project:shop")))
    click(dialog.confirm)
    until(lambda: row.note.text() == "Only reads: shop")
    assert engine.agent("cursor").refusal("remember", text="Not allowed").code == "forbidden"

    engine.call("revoke_agent", name="cursor")
    until(lambda: row.chip.text() == "Needs mending")
    assert "`" not in row.note.text()
    click(row.start)
    until(lambda: row.chip.text() == "Connected")

    click(row.end)
    click(shown_dialog(quick_window, ChangeDialog).confirm)
    until(row.start.isVisible)
    until(lambda: agent_named(engine, "cursor")["revoked"])  # a moment after the file, which the row follows
    assert settings.read_text() == theirs


def test_another_agent_gets_a_token_that_works_until_it_is_revoked(window, served):
    window.commands.go("agents")
    connections = window.workspace.agents.connections
    click(connections.add)
    dialog = shown_dialog(window, TokenDialog)
    type_in(dialog.name, "My Script!")
    assert "lower-case" in dialog.problem.hint.text()
    type_in(dialog.name, "script")
    script = Api(served.url, until(lambda: dialog.token.text().strip()))
    click(dialog.cancel)
    script.call("status")
    click(until(lambda: connections.agent_rows.get("script")).end)
    until(window.workspace.feedback.isVisible)
    assert script.request("POST", "/api/status", {})[0] == 401
    click(window.workspace.feedback.button)
    until(lambda: script.request("POST", "/api/status", {})[0] == 200)


def test_what_an_agent_read_can_be_marked_wrong_and_what_it_wrote_undone(quick_window, engine, tmp_path):
    (tmp_path / "shop").mkdir()
    agent, text = engine.agent("codex", tmp_path / "shop"), "Indent with <b>tabs</b>"
    engine.remember(text, priority=1, scope="global")
    assert text in agent.call("context")["text"]
    agent.remember("The shop opens at nine")
    engine.hits("the owner's own search")

    quick_window.commands.go("agents", "activity")
    page = quick_window.workspace.agents
    (mute,) = until(lambda: page.activity.mute_buttons).values()
    assert [item.byline.split()[0] for item in page.activity.list.items] == ["codex"]
    click(mute)
    until(lambda: mute.text() == "Allow again")
    assert text not in agent.call("context")["text"] and text in engine.agent("elsewhere").call("context")["text"]

    quick_window.commands.go("agents", "muted")
    (row,) = until(lambda: page.muted.rows).values()
    assert (row.title.text(), row.note.text()) == ("shop", text)
    click(row.line.itemAt(1).widget())
    until(lambda: not page.muted.rows)
    assert text in agent.call("context")["text"]

    quick_window.commands.go("agents", "activity")
    pick(page.activity.what, "written")
    click(until(lambda: page.activity.undo))
    assert [item.text for item in page.activity.list.items] == ["The shop opens at nine"]
    until(lambda: engine.listed() == [text])


def test_capture_is_turned_on_paused_and_kept_out_of_a_folder_and_notes_are_imported(window, served, tmp_path):
    transcript = Path.home() / ".claude/projects/shop/one.jsonl"
    transcript.parent.mkdir(parents=True)
    turn = {"type": "user", "uuid": "1", "sessionId": "one", "timestamp": "2026-01-01T10:00:00Z", "cwd": "/shop"}
    transcript.write_text(json.dumps(turn | {"message": {"role": "user", "content": "Look at the till"}}) + "\n")
    window.commands.go("agents", "capture")
    page = window.workspace.agents
    row = until(lambda: page.sources.rows.get("claude-code"))
    click(row.switch)
    until(lambda: row.chip.text() == "Capturing" and "Transcripts: 1" in row.note.text())
    assert "Not found" in page.sources.rows["pi"].note.text()

    click(page.rules.pause)
    until(lambda: row.chip.text() == "Paused")
    click(until(lambda: window.workspace.notices.banners.get("capture_paused")).button)
    until(lambda: not page.rules.pause.isChecked())
    click(page.rules.exclude)
    (payroll := tmp_path / "payroll").mkdir()
    choose_path(window, payroll)
    until(lambda: page.rules.rows)
    assert served.call("capture_status")["exclude"] == [str(payroll)]

    (note := Path.home() / "note.md").write_text("The till key is with Ines")
    click(page.imports.file)
    choose_path(window, note)
    (report,) = until(lambda: page.imports.report_rows).values()
    until(lambda: "Added: 1" in report.note.text())
    click(report.undo)
    until(lambda: report.chip.text() == "Undone")
    assert [each["text"] for each in served.call("list")["memories"]] == ["Look at the till"]


def test_a_box_lets_a_client_read_without_asking(quick_window):
    settings = Path.home() / ".claude/settings.json"
    settings.parent.mkdir()
    quick_window.commands.go("agents")
    row = until(lambda: quick_window.workspace.agents.connections.client_rows.get("claude-code"))
    for button, is_allowed in ((row.start, True), (row.limit, False)):
        click(button)
        dialog = shown_dialog(quick_window, AccessDialog)
        click(dialog.unasked)
        click(dialog.confirm)
        until(lambda: not quick_window.findChild(AccessDialog))
        settle(quick_window)
        assert ("mcp__remory__recall" in settings.read_text()) == is_allowed
