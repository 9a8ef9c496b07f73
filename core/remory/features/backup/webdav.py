"""Copies on a WebDAV server. One takes its name only after it has been read back whole."""

import contextlib
import hashlib
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import httpx2

from remory.base.settings import Settings
from remory.errors import Forbidden, InvalidInput, RemoryError, StorageError, TooLarge, Unreachable
from remory.features.backup import catalogue
from remory.features.backup.settings import RETENTION, WEBDAV_PASSWORD, WEBDAV_URL, WEBDAV_USER
from remory.models.network import http_client
from remory.store.database import Checkpoint

RETRY_SECONDS = (0.5, 2)
_ANSWER_SECONDS = 60
_LOOK_UP_SECONDS = 0.2
_BLOCK_BYTES = 1 << 18
_PARTIAL = ".unfinished"  # Nextcloud and ownCloud forbid .part and .filepart
_NAMES_ONLY = b'<?xml version="1.0"?><propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>'
_CHECK_ADDRESS = "Check `backup.webdav.url`."


def upload(path: Path, settings: Settings, checkpoint: Checkpoint, pause: Callable[[float], object]) -> str:
    """Uploads a backup and returns its address. Only trouble that may pass is tried again."""
    if not settings[WEBDAV_URL]:
        raise InvalidInput("No WebDAV address is set.", "Set `backup.webdav.url`.")
    for seconds in RETRY_SECONDS:
        with contextlib.suppress(Unreachable):
            return _attempt_on_thread(path, settings, checkpoint)
        pause(seconds)
        checkpoint()
    return _attempt_on_thread(path, settings, checkpoint)


def _attempt_on_thread(path: Path, settings: Settings, checkpoint: Checkpoint) -> str:
    """Tries once on a thread that can be abandoned, so that a silent server cannot keep the vault open."""
    address: Future[str] = Future()

    def attempt() -> None:
        try:
            address.set_result(_attempt(path, settings, checkpoint))
        except Exception as error:
            address.set_exception(error)

    threading.Thread(target=attempt, name="webdav", daemon=True).start()
    while not wait([address], _LOOK_UP_SECONDS).done:
        checkpoint()
    return address.result()


def _attempt(path: Path, settings: Settings, checkpoint: Checkpoint) -> str:
    address = settings[WEBDAV_URL].rstrip("/") + "/"
    try:
        url = httpx2.URL(address)
        with http_client(url, _ANSWER_SECONDS) as client:
            folder = _Folder(client, url, checkpoint)
            names = folder.enter(settings[WEBDAV_USER], settings[WEBDAV_PASSWORD])
            for suffix in (_PARTIAL, ".part"):  # earlier versions left the latter
                interrupted = (name.removesuffix(suffix) for name in names if name.endswith(suffix))
                for name in catalogue.surplus(interrupted, path.name, 1):
                    folder.delete(name + suffix)
            folder.put(path)
            for name in catalogue.surplus(names, path.name, settings[RETENTION]):
                folder.delete(name)
            return str(url.join(path.name))
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise InvalidInput(
            "{address} is not a usable address ({error}).", _CHECK_ADDRESS, address=address, error=error
        ) from error
    except httpx2.HTTPError as error:
        raise Unreachable(
            "The WebDAV server at {address} cannot be reached ({error}).",
            "Check the connection, and `backup.webdav.url`.",
            address=address,
            error=str(error) or type(error).__name__,
        ) from error
    except OSError as error:
        raise StorageError(
            "Cannot upload {path}: {reason}.", "Run `remory backup`.", path=path, reason=error.strerror
        ) from error


@dataclass(frozen=True)
class _Blocks:
    """A file's blocks, which can be read again, as a renewed Digest challenge needs."""

    path: Path
    checkpoint: Checkpoint

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                self.checkpoint()
                yield block


@dataclass(frozen=True)
class _Folder:
    client: httpx2.Client
    url: httpx2.URL
    checkpoint: Checkpoint

    def enter(self, user: str, password: str) -> list[str]:
        """Logs in, makes the folder if need be, and gives the names in it."""
        listing = self._list()
        if listing.status_code == 401 or user:
            takes_digest = "digest " in listing.headers.get("www-authenticate", "").lower()
            self.client.auth = (httpx2.DigestAuth if takes_digest else httpx2.BasicAuth)(user, password)
            listing = self._list()
        if listing.status_code == 404:
            self._send("MKCOL", "")
            return []
        self._check(listing)
        try:
            found = ElementTree.fromstring(listing.content)
        except ElementTree.ParseError:
            found = None
        if found is None or found.tag != "{DAV:}multistatus":
            raise InvalidInput("{url} does not answer as a WebDAV folder.", _CHECK_ADDRESS, url=self.url)
        return [unquote((link.text or "").strip().rpartition("/")[2]) for link in found.iter("{DAV:}href")]

    def put(self, path: Path) -> None:
        partial, blocks = path.name + _PARTIAL, _Blocks(path, self.checkpoint)
        try:
            self._send("PUT", partial, content=blocks, headers={"Content-Length": str(path.stat().st_size)})
            # Some servers hand a download on to another host, which is sent no password.
            with self.client.stream("GET", self.url.join(partial), follow_redirects=True) as copy:
                self._check(copy)
                if self._digest(copy.iter_bytes()) != self._digest(iter(blocks)):
                    raise Unreachable("The WebDAV server did not keep the backup intact.", "Check its free space.")
            self._send("MOVE", partial, headers={"Destination": str(self.url.join(path.name)), "Overwrite": "T"})
        except (StorageError, TooLarge, Unreachable):
            with contextlib.suppress(RemoryError, httpx2.HTTPError):
                self.delete(partial)
            raise

    def delete(self, name: str) -> None:
        if (response := self.client.delete(self.url.join(name))).status_code != 404:
            self._check(response)

    def _list(self) -> httpx2.Response:
        headers = {"Depth": "1", "Content-Type": "application/xml"}
        return self.client.request("PROPFIND", self.url, content=_NAMES_ONLY, headers=headers)

    def _send(self, method: str, name: str, **options: Any) -> None:
        self._check(self.client.request(method, self.url.join(name), **options))

    def _digest(self, blocks: Iterator[bytes]) -> bytes:
        digest = hashlib.sha256()
        for block in blocks:
            self.checkpoint()
            digest.update(block)
        return digest.digest()

    def _check(self, response: httpx2.Response) -> None:
        status, server = response.status_code, f"The WebDAV server at {self.url}"
        if response.is_success:
            return
        if status in (401, 403):
            raise Forbidden(
                "{server} refused access (HTTP {status}).",
                "Check `backup.webdav.username` and `backup.webdav.password`, and that they may write there.",
                server=server,
                status=status,
            )
        if status == 413:
            raise TooLarge(
                "The WebDAV server at {url} takes no single file of {megabytes:,} MB (HTTP 413).",
                "Raise its limit on a file's size, or use another server. Jianguoyun's is fixed at 500 MB.",
                url=self.url,
                megabytes=math.ceil(int(response.request.headers.get("content-length", 0)) / 1e6),
            )
        if status == 507:
            raise StorageError(
                "{server} has no room for the backup (HTTP {status}).",
                "Free some space there, or lower `backup.retention_count` and delete the oldest.",
                server=server,
                status=status,
            )
        if status >= 500 or status in (408, 423, 429):
            raise Unreachable(
                "{server} failed (HTTP {status}).", "Check its free space and its log.", server=server, status=status
            )
        if response.request.method == "MKCOL" and status == 409:
            raise InvalidInput("The folder that should hold {url} does not exist.", _CHECK_ADDRESS, url=self.url)
        moved = f", and points to {response.headers['location'][:200]}" if response.has_redirect_location else ""
        raise InvalidInput(
            "{server} answered {method} with HTTP {status}{moved}.",
            _CHECK_ADDRESS,
            server=server,
            method=response.request.method,
            status=status,
            moved=moved,
        )
