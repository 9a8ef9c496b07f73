"""What the window shows while there is no engine."""

from remory.base.home import Home
from remory_desktop.commands import Commands
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.error_text import error_message
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.empty_state import EmptyState


class EnginePage(EmptyState):
    def __init__(self, home: Home, commands: Commands) -> None:
        super().__init__("memories")
        self._home = home
        self.retry = Button(role="primary")
        self.retry.clicked.connect(commands.restart.trigger)
        self.add_button(self.retry)
        self.setFocusProxy(self.retry)

    def show_state(self, snapshot: Snapshot) -> None:
        see_log = self.tr("The log is {path}.").format(path=self._home.log)
        if snapshot.phase is Phase.STARTING:
            self.say("memories", self.tr("Starting…"), "")
        elif snapshot.phase is Phase.STOPPED:
            self.say("stopped", self.tr("Remory has been stopped"), self.tr("Your memories are safe in the vault."))
        elif snapshot.phase is Phase.CRASHED:
            self.say(
                "trouble", self.tr("Remory stopped unexpectedly"), self.tr("It is starting again.") + f" {see_log}"
            )
        elif snapshot.problem:
            self.say("trouble", self.tr("Remory cannot start"), error_message(snapshot.problem))
        else:
            self.say("trouble", self.tr("Remory keeps stopping"), see_log)
        self.retry.set_label(self.tr("&Start again") if snapshot.phase is Phase.STOPPED else self.tr("&Try again"))
        self.retry.setVisible(snapshot.phase is not Phase.STARTING)
