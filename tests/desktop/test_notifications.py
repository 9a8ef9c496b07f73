"""On a real notification daemon."""

from datetime import datetime, timedelta

import pytest
from PySide6.QtWidgets import QSystemTrayIcon

from remory_desktop.tray import Tray
from tests.desktop.driving import until
from tests.features.dream.dreaming import happened
from tests.features.review.asking import NEW, OLD, TWINS, conflict, questions
from tests.support.desktop import Desktop
from tests.support.engine import files_holding

MOVE = ("I live in Paris.", "I live in Berlin.")


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("desktop"), tray=False) as desktop:
        yield desktop


@pytest.fixture
def desktop(screen, monkeypatch):
    screen.start_notifications()
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", screen.env["DBUS_SESSION_BUS_ADDRESS"])
    yield screen
    screen.stop_notifications()


@pytest.fixture
def start_tray(quick_window, session):
    trays = []

    def start():
        if trays:
            trays.pop().hide()
        trays.append(tray := Tray(session, quick_window.commands))
        tray.notifier._soon.setInterval(20)
        tray.notifier.reconsider()
        return tray

    yield start
    trays.pop().hide()


@pytest.fixture
def tray(desktop, start_tray):
    return start_tray()


def caught_up(tray, engine):
    engine.settle()
    until(lambda: tray._session.snapshot.status == engine.engine.event().status)
    until(lambda: tray._session.snapshot.revision == engine.engine.event().revision)
    tray.notifier.reconsider()
    until(lambda: not tray.notifier.busy)


def on_screen(desktop, count):
    until(lambda: desktop.notifications() == count)


def read_and_close(desktop, count=1):
    on_screen(desktop, count)
    desktop.output("dunstctl", "close-all")
    return desktop.past_notifications()[0]


def choose(desktop, label):
    on_screen(desktop, 1)
    return desktop.choose_action(label)


def set_to(engine, **values):
    engine.call("change_settings", patch={f"notifications.{key}": value for key, value in values.items()})


def set_clock(tray, hour, days=0):
    moment = datetime.now().astimezone().replace(hour=hour, minute=0) + timedelta(days=days)
    tray.notifier.clock = lambda: moment


def test_a_button_answers_and_the_receipt_undoes_that(tray, desktop, engine, quick_window, home):
    item = conflict(engine)
    offered = choose(desktop, "Keep the older")
    assert offered == {"Keep the newer", "Keep the older", "Keep both", "Ask tomorrow", "Open"}
    until(lambda: engine.listed() == [OLD])
    caught_up(tray, engine)
    assert choose(desktop, "Undo") == {"Undo"}
    page = quick_window.workspace.review
    until(lambda: page.isVisible() and page.card and page.card.content.question.id == item["id"])
    assert sorted(engine.listed()) == [OLD, NEW]
    assert item["id"] in (home.folder / "notifications.json").read_text()
    assert files_holding(home.folder, "staging") == []


def test_a_click_opens_that_question_and_none_is_announced_to_someone_who_is_reviewing(
    tray, desktop, engine, quick_window
):
    conflict(engine, importance=1)
    read_and_close(desktop)
    item = conflict(engine, *MOVE)
    on_screen(desktop, 1)
    desktop.output("dunstctl", "action", "0")
    page = quick_window.workspace.review
    until(lambda: page.isVisible() and page.card and quick_window.isActiveWindow())
    assert page.card.content.question.id == item["id"] != questions(engine)[0]["id"]
    on_screen(desktop, 0)
    conflict(engine, "My editor is Vim.", "My editor is Emacs.")
    caught_up(tray, engine)
    assert desktop.notifications() == 0


@pytest.mark.parametrize("markup", ["full", "no"])
def test_stored_text_is_drawn_as_it_is_whether_or_not_the_daemon_reads_markup(tray, desktop, engine, markup):
    conflict(engine, *MOVE)
    on_screen(desktop, 1)
    desktop.stop_notifications()
    desktop.start_notifications(f"markup = {markup}")
    conflict(engine, "The <b>R&D</b> port is 8080.", "The <b>R&D</b> port is 9090.")
    assert "The &lt;b&gt;R&amp;D&lt;/b&gt; port is 9090" in read_and_close(desktop)["message"]


def test_it_is_withdrawn_when_answered_elsewhere_and_emptied_when_the_vault_locks(tray, desktop, engine):
    item = conflict(engine)
    on_screen(desktop, 1)
    engine.agent().call("answer", id=item["id"], option="keep_new")
    on_screen(desktop, 0)
    conflict(engine, *MOVE)
    on_screen(desktop, 1)
    engine.call("lock")
    on_screen(desktop, 0)
    assert len(desktop.past_notifications()) == 2 and "Berlin" not in str(desktop.past_notifications())


def test_a_question_is_announced_once_across_restarts_unless_put_off_until_tomorrow(tray, start_tray, desktop, engine):
    conflict(engine)
    on_screen(desktop, 1)
    caught_up(tray, engine)
    tray = start_tray()
    caught_up(tray, engine)
    on_screen(desktop, 0)

    conflict(engine, *MOVE)
    choose(desktop, "Ask tomorrow")
    until(lambda: len(questions(engine)) == 1)
    caught_up(tray, engine)
    assert desktop.notifications() == 0
    engine.pass_days(1.01)
    set_clock(tray, 12, days=1)
    tray.notifier.reconsider()
    assert "Berlin" in read_and_close(desktop)["body"]


def test_without_memory_text_nobody_can_answer_blind_and_chinese_is_spoken(tray, desktop, engine):
    conflict(engine)
    on_screen(desktop, 1)
    set_to(engine, show_text=False)
    on_screen(desktop, 0)
    engine.call("change_settings", patch={"language": "zh"})
    caught_up(tray, engine)
    conflict(engine, *MOVE)
    assert choose(desktop, "明天再问") == {"明天再问", "打开"}
    on_screen(desktop, 0)
    said = desktop.past_notifications()
    assert said[0]["summary"] == "两条记忆互相矛盾" and "Berlin" not in str(said) and "9090" not in str(said)


def test_quiet_hours_and_a_snooze_hold_questions_back_and_many_come_as_one(tray, desktop, engine):
    set_clock(tray, 23)
    set_to(engine, quiet_hours="22:00-8:00")
    caught_up(tray, engine)
    for name in ("ledger", "gateway", "mailer", "crawler"):
        conflict(engine, OLD, NEW, scope=f"project:{name}")
    for hour, days in ((23, 0), (7, 1)):
        set_clock(tray, hour, days)
        caught_up(tray, engine)
        assert desktop.notifications() == 0
    tray.menu.for_four_hours.trigger()
    assert tray.menu.wake.isVisible() and "11:00" in tray.menu.wake.text()
    set_clock(tray, 9, days=1)
    caught_up(tray, engine)
    assert desktop.notifications() == 0
    tray.menu.wake.trigger()
    assert read_and_close(desktop)["summary"] == "4 questions waiting"


def test_the_daily_limit_holds_and_keeps_room_for_conflicts(tray, desktop, engine):
    set_clock(tray, 12)
    set_to(engine, daily_limit=2)
    conflict(engine)
    read_and_close(desktop)
    for text in TWINS[:2]:
        engine.remember(text)
    conflict(engine, *MOVE)
    caught_up(tray, engine)
    assert "Berlin" in read_and_close(desktop)["body"]
    conflict(engine, "My editor is Vim.", "My editor is Emacs.")
    caught_up(tray, engine)
    assert desktop.notifications() == 0
    set_clock(tray, 12, days=1)
    caught_up(tray, engine)
    on_screen(desktop, 2)


def test_a_nights_dream_gets_one_note_in_the_morning_if_it_found_something(tray, start_tray, desktop, engine):
    def dream_by_schedule():
        night = engine.call("dream", wait=True)
        engine.sql("UPDATE dream SET cause = 'schedule'")
        return night

    engine.set_time(datetime.now().replace(hour=3).astimezone().isoformat())
    set_clock(tray, 9)
    dream_by_schedule()
    caught_up(tray, engine)
    assert desktop.notifications() == 0

    set_clock(tray, 4)
    happened(engine, ["The nightly backup job timed out"] * 3)
    night = dream_by_schedule()
    caught_up(tray, engine)
    assert night["open"] == 1 and desktop.notifications() == 0
    set_clock(tray, 8)
    caught_up(tray, engine)
    note = read_and_close(desktop)
    assert (note["summary"], note["body"]) == ("Remory dreamed last night", night["summary"])
    tray = start_tray()
    set_clock(tray, 9)
    caught_up(tray, engine)
    assert desktop.notifications() == 0


def test_dream_now_says_how_it_ended_even_if_it_found_nothing(tray, desktop, engine, quick_window):
    tray.menu.dream.trigger()
    choose(desktop, "Read the diary")
    until(quick_window.workspace.dreams.isVisible)
    (note,) = until(desktop.past_notifications)
    assert (note["summary"], note["body"]) == ("The dream is over", engine.call("diary")["summary"])


def test_with_no_daemon_the_trays_own_message_quotes_nothing_and_opens_the_question(
    start_tray, engine, quick_window, monkeypatch
):
    """This is the way on macOS and Windows. Qt has no tray off screen, so its side is stood in for."""
    tray, messages = start_tray(), []
    item = conflict(engine)
    caught_up(tray, engine)
    assert tray.notifier.history.announced == [], "nothing could show it"

    for name in ("isSystemTrayAvailable", "supportsMessages"):
        monkeypatch.setattr(QSystemTrayIcon, name, staticmethod(lambda: True))
    monkeypatch.setattr(QSystemTrayIcon, "showMessage", lambda _, title, body, *rest: messages.append((title, body)))
    engine.remember("The kettle is blue")
    ((title, body),) = until(lambda: messages)
    assert title == "Two memories disagree" and "staging" not in body
    tray.icon.messageClicked.emit()
    page = quick_window.workspace.review
    until(lambda: page.isVisible() and page.card and page.card.content.question.id == item["id"])


@pytest.mark.parametrize("hours", ["22-8", "24:00-08:00", "8:00-08:00", "22:00", "２２:00-08:00"])
def test_quiet_hours_that_make_no_sense_are_refused(engine, hours):
    assert "22:00-08:00" in engine.refusal("change_settings", patch={"notifications.quiet_hours": hours}).message
