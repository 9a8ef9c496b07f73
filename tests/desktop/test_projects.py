from remory_desktop.agents.projects import ProjectDialog
from tests.desktop.driving import click, shown_dialog, until


def test_a_project_is_renamed_and_merged_and_that_is_undone(quick_window, engine):
    for name in ("shop", "shop-2"):
        engine.remember(f"Deploy {name} on Mondays", scope=f"project:{name}", path="deploy")
    quick_window.commands.go("agents", "projects")
    tab = quick_window.workspace.agents.projects

    def press(name, button):
        row = until(lambda: next((row for row in tab.rows.values() if row.title.text() == name), None))
        click(row.line.itemAt(button).widget())
        return shown_dialog(quick_window, ProjectDialog)

    dialog = press("shop", 1)
    dialog.name.setText("store")
    click(dialog.confirm)
    until(lambda: any(row.title.text() == "store" for row in tab.rows.values()))
    dialog = press("shop-2", 2)
    until(lambda: "another path" in dialog.effect.text())
    click(dialog.confirm)
    until(lambda: len(tab.rows) == 1)
    assert len(engine.listed(scope="project:store")) == 2
    click(tab.feedback.button)
    until(lambda: len(tab.rows) == 2)
