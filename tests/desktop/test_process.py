"""The real `remory` process, on a real desktop where that matters."""

import os
import signal
import subprocess

import pytest

from remory.base.home import Home
from remory.client.app_instance import quit_app
from tests.desktop.driving import App, is_gone
from tests.support.desktop import Desktop
from tests.support.served import REMORY, wait_for

WINDOW = "^Remory$"


def test_the_icon_docks_and_a_click_or_a_second_start_opens_the_window(served, home, tmp_path):
    served.call("remember", text="Not the first start")
    with Desktop(tmp_path / "desktop") as desktop, App(home, desktop.env) as app:
        (icon,) = wait_for(lambda: desktop.tray_icons(app.pid), "the icon to dock")
        assert not desktop.windows(WINDOW)
        desktop.output("xdotool", "mousemove", "--window", icon, "8", "8", "click", "1")
        desktop.press(WINDOW, "ctrl+w")
        wait_for(lambda: not desktop.windows(WINDOW), "the window to close")

        assert subprocess.run(REMORY, env=desktop.env, timeout=90).returncode == 0
        desktop.press(WINDOW, "ctrl+n")
        wait_for(lambda: desktop.windows("^Add a memory$"), "the dialog")
        app.quit()
        assert not home.endpoint.exists(), "Quit stops an engine that the app only joined"
        assert served.process.wait(60) == 0


def test_with_no_tray_the_window_opens_and_a_late_tray_is_picked_up(served, home, tmp_path):
    served.call("remember", text="Not the first start")
    with Desktop(tmp_path / "desktop", tray=False) as desktop, App(home, desktop.env) as app:
        desktop.press(WINDOW, "ctrl+w")
        desktop.press("^Quit Remory", "Return")
        wait_for(lambda: not desktop.windows("Remory"), "the question to close")
        desktop.start_tray()
        wait_for(lambda: len(desktop.tray_icons(app.pid)) == 1, "the icon to dock")

        assert subprocess.run(REMORY, env=desktop.env, timeout=90).returncode == 0
        desktop.press(WINDOW, "ctrl+q")
        assert app.process.wait(90) == 0
        assert not home.endpoint.exists()


def test_of_two_starts_at_once_one_stays_even_after_a_kill_and_in_a_deep_folder(tmp_path, monkeypatch):
    folder = tmp_path / ("深" * 60) / ("x" * 200) / "data"
    folder.parent.mkdir(parents=True)
    monkeypatch.setenv("REMORY_HOME", str(folder))
    home = Home.from_environment()
    with App(home) as killed:
        killed.engine()
        orphans = killed.descendants()
        killed.process.kill()
    wait_for(lambda: all(map(is_gone, orphans)), "the engine to end with the app")

    with App(home) as first, App(home) as second:
        (left,) = wait_for(lambda: [app for app in (first, second) if app.process.poll() is not None], "one to leave")
        assert left.process.returncode == 0, left.output()
        stayed = second if left is first else first
        assert stayed.engine().call("status")["memories"] == 0
        family = stayed.descendants()
        assert quit_app(home) and stayed.process.wait(90) == 0, stayed.output()
        assert all(map(is_gone, family))


@pytest.mark.parametrize(("moment", "number"), [("loading", signal.SIGINT), ("starting the engine", signal.SIGTERM)])
def test_a_signal_during_start_up_is_a_clean_quit(home, moment, number):
    with App(home) as app:
        wait_for((home.folder / "app.lock").exists if moment == "loading" else app.descendants, moment)
        family = app.descendants()
        app.process.send_signal(number)
        assert app.process.wait(90) == 0, app.output()
        assert all(map(is_gone, family))
        assert "Traceback" not in app.output() and not home.endpoint.exists()


def test_killing_the_app_during_an_embedding_job_leaves_no_process(with_models):
    with App(with_models) as app:
        engine = app.engine()
        text = "The ferry to the northern islands leaves at dawn unless the fog is thick. " * 20
        turns = [{"id": str(n), "conversation": "c", "role": "user", "text": f"{n} {text}"} for n in range(1000)]
        engine.call("add_messages", messages=turns)
        wait_for(lambda: engine.call("stats")["embedded"], "embedding to begin")
        family = app.descendants()
        assert len(family) >= 2 and engine.call("status")["pending_jobs"]
        app.process.kill()
        wait_for(lambda: all(map(is_gone, family)), "the engine and its worker to end")


@pytest.mark.parametrize("screen", [{}, {"WAYLAND_DISPLAY": "gone", "QT_QPA_PLATFORM": "wayland"}])
def test_with_no_screen_it_points_to_serve(home, tmp_path, screen):
    env = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    with App(home, env | {"XDG_RUNTIME_DIR": str(tmp_path)} | screen) as app:
        assert app.process.wait(90) == 1
        assert "remory serve" in app.output() and "Traceback" not in app.output()
    assert not home.vault.exists()
