"""The shortcut on X11, as a key grab."""

import contextlib
import select
import socket
import threading

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import BadAccess, CatchError, ConnectionClosedError, DisplayError
from Xlib.protocol.event import ClientMessage

from remory_desktop.shortcut.binding import Keys, Refusal, Reports

_MASKS = {"Meta": X.Mod4Mask, "Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Shift": X.ShiftMask}
_CAPS_AND_NUM_LOCK = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
_LONGEST_HOLD_SECONDS = 1
_FROM_A_PAGER = 2
_FAILURES = (DisplayError, ConnectionClosedError, OSError)


class KeyGrab:
    """Holds the keys on a connection and a thread of its own."""

    def __init__(self, keys: Keys, reports: Reports) -> None:
        self._keys, self._reports = keys, reports
        self._closing, closed = socket.socketpair()
        threading.Thread(target=self._run, args=[closed], name="shortcut", daemon=True).start()

    def close(self) -> None:
        self._closing.close()

    def _run(self, closed: socket.socket) -> None:
        try:
            with closed, contextlib.closing(Display()) as display:
                self._grab(display)
                while display.pending_events() or closed not in select.select([display, closed], [], [])[0]:
                    if display.pending_events():
                        self._take_event(display)
        except _FAILURES:
            self._reports.refused.emit(Refusal.UNSUPPORTED)

    def _take_event(self, display: Display) -> None:
        event = display.next_event()
        if event.type == X.KeyPress:
            self._hold_typing(display)
        elif event.type == X.MappingNotify and event.request == X.MappingKeyboard:
            display.refresh_keyboard_mapping(event)
            if (code := self._keycode(display)) and code != self._grabbed:  # another layout has moved the key
                self._grab(display)

    def _keycode(self, display: Display) -> int:
        return int(display.keysym_to_keycode(XK.string_to_keysym(self._keys.keysym_name)))

    def _grab(self, display: Display) -> None:
        root, taken = display.screen().root, CatchError(BadAccess)
        root.ungrab_key(X.AnyKey, X.AnyModifier)
        self._grabbed = code = self._keycode(display)
        if not code:  # to the server, 0 means every key
            self._reports.refused.emit(Refusal.UNSUPPORTED)
            return
        mask = sum(_MASKS[name] for name in self._keys.modifiers)
        for locks in _CAPS_AND_NUM_LOCK:
            root.grab_key(code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
        display.sync()
        if taken.get_error():
            root.ungrab_key(X.AnyKey, X.AnyModifier)
            display.sync()
            self._reports.refused.emit(Refusal.TAKEN)
        else:
            self._reports.bound.emit("")

    def _hold_typing(self, display: Display) -> None:
        """Has the server queue keystrokes until the box has the focus, so that none goes to the window behind it."""
        display.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeSync, X.CurrentTime)
        self._reports.focused.clear()
        self._reports.pressed.emit("")
        self._reports.focused.wait(_LONGEST_HOLD_SECONDS)
        display.ungrab_keyboard(X.CurrentTime)
        display.sync()


class Activator:
    """Activates a window as a task bar would. Qt's own request looks like stealing the focus, and may be refused."""

    def __init__(self) -> None:
        self._display: Display | None = None
        with contextlib.suppress(*_FAILURES):
            self._display = Display()

    def has_focus(self, window: int) -> bool:
        """Asks the server. Qt goes on calling a window active for a moment after it has lost the keyboard."""
        return not self._display or getattr(self._display.get_input_focus().focus, "id", None) == window

    def activate(self, window: int) -> None:
        if display := self._display:
            kind, words = display.get_atom("_NET_ACTIVE_WINDOW"), [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]
            message = ClientMessage(window=window, client_type=kind, data=(32, words))
            display.screen().root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
            display.flush()
