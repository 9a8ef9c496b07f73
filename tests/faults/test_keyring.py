"""A real keyring that locks, hangs or goes away, under a running engine and between two starts."""

import signal

import pytest

from remory.store import os_keyring
from tests.support.desktop import Keyring
from tests.support.engine import InProcess


def lock(keyring):
    service = ("--dest=org.freedesktop.secrets", "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock")
    login = "array:objpath:/org/freedesktop/secrets/collection/login"
    assert "login" in keyring.output("dbus-send", "--session", "--print-reply", *service, login)


def vanish(keyring):
    keyring._processes[-1].kill()
    keyring._processes[-1].wait()


def hang(keyring):
    keyring._processes[-1].send_signal(signal.SIGSTOP)
    keyring._cleanup.callback(keyring._processes[-1].kill)


@pytest.mark.parametrize("fault", [lock, vanish, hang])
def test_work_goes_on_and_the_next_start_waits_for_the_keyring(home, tmp_path, monkeypatch, fault):
    monkeypatch.delenv("REMORY_PASSPHRASE")

    def use(keyring):
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", keyring.env["DBUS_SESSION_BUS_ADDRESS"])

    with Keyring(tmp_path / "keyring") as keyring, pytest.MonkeyPatch.context() as impatient:
        use(keyring)
        with InProcess() as engine:
            engine.remember("before")
            fault(keyring)
            engine.remember("during")
            assert engine.call("backup")["path"]
            if fault is vanish:
                assert "keyring" in engine.refusal("rotate_key").message
            assert engine.listed() == ["during", "before"]
        files = home.vault.read_bytes(), home.key_file.read_bytes()
        if fault is hang:
            impatient.setattr(os_keyring, "_TIMEOUT_SECONDS", 0.3)
        with InProcess() as engine:
            refusal = engine.refusal("remember", text="refused")
            assert (refusal.code, "keyring" in refusal.message, "remory unlock" in refusal.hint) == ("locked", 1, 1)
        assert (home.vault.read_bytes(), home.key_file.read_bytes()) == files
    with Keyring(tmp_path / "keyring") as keyring:
        use(keyring)
        with InProcess() as engine:
            assert engine.listed() == ["during", "before"]
