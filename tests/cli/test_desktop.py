"""The commands that reach the tray app, with a stand-in that holds its lock."""

import threading

from remory.client.app_instance import claim_or_show_window, leave_request, take_request
from tests.support.served import wait_for


def test_window_leaves_the_request_for_the_app_that_it_starts(remory, home, monkeypatch):
    monkeypatch.setattr("remory.cli.commands.desktop.run_tray", lambda: 0 if take_request(home, "show-window") else 1)
    assert remory.run("window").exit_code == 0


def test_quit_waits_for_the_app_and_says_whether_there_was_one(remory, home):
    assert remory.json("quit") == {"app": False} and not home.folder.exists()
    has_claimed = threading.Event()

    def app():
        claim = claim_or_show_window(home, cancelled=bool)
        has_claimed.set()
        wait_for(lambda: take_request(home, "quit-app"), "the request")
        claim.release()

    threading.Thread(target=app, daemon=True).start()
    assert has_claimed.wait(60)
    assert remory.json("quit") == {"app": True}
    assert remory.text("quit") == "Remory is not running.\n"


def test_a_request_to_quit_that_nobody_took_does_not_end_the_next_app(home):
    leave_request(home, "quit-app")
    claim_or_show_window(home, cancelled=bool).release()
    assert not take_request(home, "quit-app")
