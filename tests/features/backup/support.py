import contextlib
import dataclasses

from remory.store.database import connect
from remory.store.keyfile import Wrapping
from remory.store.keys import Keys
from tests.conftest import PASSPHRASE

real_seal = Wrapping.seal


def seal_cheaply(key, secret, vault_id, *, guessable):
    """These tests open vaults hundreds of times, so their passphrases are stretched no more than a recovery key."""
    return real_seal(key, secret, vault_id, guessable=False)


def elsewhere(home, name="other-computer"):
    return dataclasses.replace(home, folder=home.folder.parent / name)


def flip_byte(path, position):
    with path.open("r+b") as file:
        file.seek(position)
        byte = file.read(1)[0]
        file.seek(position)
        file.write(bytes([byte ^ 1]))


def tamper(home, script):
    """As another program with the key would, while Remory is closed."""
    with contextlib.closing(connect(home.vault, Keys(home).key_from_secret(PASSPHRASE))) as connection:
        connection.executescript(script)


def codes(result):
    return [notice["code"] for notice in result["notices"]]


def paths(engine):
    return [backup["path"] for backup in engine.call("backups")["backups"]]
