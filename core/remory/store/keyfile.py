"""The key file: the vault's key, wrapped under the recovery key and, if one is set, a passphrase."""

import base64
import os
import re
import unicodedata
from pathlib import Path
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from remory.base.home import write_private
from remory.errors import Damaged, NewerVault
from remory.phrase import Phrase

_VERSION = 1
VAULT_ID = r"^[0-9a-f]{32}$"
_RECOVERY_BYTES = 20
# The base32 alphabet has no 0, 1 or 8, so these can only be misreadings of a printed key.
_MISREADINGS = str.maketrans("018", "OIB")


def new_recovery_key() -> str:
    letters = base64.b32encode(os.urandom(_RECOVERY_BYTES)).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def as_recovery_key(typed: str) -> str | None:
    """The letters of a recovery key however it was typed, or None if this cannot be one."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper().translate(_MISREADINGS)
    return letters if re.fullmatch(r"[A-Z2-7]{32}", letters) else None


class Wrapping(BaseModel):
    """The vault's key, encrypted with AES-256-GCM under an Argon2id key at RFC 9106's second recommended cost."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    salt: bytes = Field(min_length=16)
    nonce: bytes = Field(min_length=12, max_length=12)
    sealed_key: bytes = b""
    memory_kb: int = Field(65_536, ge=64, le=4_194_304)
    iterations: int = Field(3, ge=1, le=100)

    @classmethod
    def seal(cls, key: bytes, secret: str, vault_id: str, *, guessable: bool) -> Self:
        wrapping = cls(salt=os.urandom(16), nonce=os.urandom(12))
        if not guessable:
            wrapping.memory_kb, wrapping.iterations = 64, 1
        wrapping.sealed_key = wrapping._cipher(secret).encrypt(wrapping.nonce, key, vault_id.encode())
        return wrapping

    def open(self, secret: str, vault_id: str) -> bytes | None:
        try:
            return self._cipher(secret).decrypt(self.nonce, self.sealed_key, vault_id.encode())
        except InvalidTag:
            return None

    def _cipher(self, secret: str) -> AESGCM:
        stretch = Argon2id(salt=self.salt, length=32, iterations=self.iterations, lanes=4, memory_cost=self.memory_kb)
        return AESGCM(stretch.derive(unicodedata.normalize("NFKC", secret).encode(errors="surrogatepass")))


class _Versioned(BaseModel):
    version: int


class KeyFile(_Versioned):
    vault_id: str = Field(pattern=VAULT_ID)
    in_keyring: bool
    recovery: Wrapping
    passphrase: Wrapping | None = None

    @classmethod
    def create(cls, vault_id: str, key: bytes, recovery_key: str, *, in_keyring: bool) -> Self:
        recovery = Wrapping.seal(key, recovery_key.replace("-", ""), vault_id, guessable=False)
        return cls(version=_VERSION, vault_id=vault_id, in_keyring=in_keyring, recovery=recovery)

    @classmethod
    def load(cls, path: Path) -> Self:
        hint = (
            "Put back a copy of it, or run `remory restore FILE`. A vault whose key is in the keyring opens without it."
        )
        try:
            content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            if _Versioned.model_validate_json(content).version > _VERSION:
                raise NewerVault(
                    "{path} was written by a newer Remory.", "Upgrade Remory. Nothing was changed.", path=path
                )
            return cls.model_validate_json(content)
        except OSError as error:
            raise Damaged(
                Phrase("Cannot read the key file {path}: {reason}.", path=path, reason=error.strerror), hint
            ) from error
        except ValidationError:
            raise Damaged(Phrase("The key file {path} is damaged.", path=path), hint) from None

    def save(self, path: Path) -> None:
        write_private(path, self.model_dump_json(indent=1).encode())

    def set_passphrase(self, key: bytes, passphrase: str) -> None:
        self.passphrase = Wrapping.seal(key, passphrase, self.vault_id, guessable=True)

    def open(self, secret: str) -> bytes | None:
        """Try a secret as the recovery key, then as the passphrase."""
        letters = as_recovery_key(secret)
        if letters and (key := self.recovery.open(letters, self.vault_id)):
            return key
        return self.passphrase.open(secret, self.vault_id) if self.passphrase else None
