"""Downloads a published model's files, resuming where an earlier attempt stopped."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import httpx2

from remory.errors import ModelError
from remory.models.catalogue import PublishedFile, PublishedModel
from remory.models.network import http_client
from remory.phrase import Phrase

_FRUITLESS_ATTEMPTS = 3  # attempts that got further than any before are not counted
_HASHED_AT_ONCE = 16 << 20
_ELSEWHERE = "Or fetch the model some other way, and install it with --from."


def download(model: PublishedModel, folder: Path, progress: Callable[[int, int], None]) -> None:
    """Leave every file of the model in the folder, checked against its pinned hash."""
    hub = os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"
    try:
        client = http_client(httpx2.URL(hub), float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 60), is_public=True)
    except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
        raise ModelError(
            "Cannot set up the download: {error}.",
            "Check HF_ENDPOINT, SSL_CERT_FILE and the proxy variables.",
            error=error,
        ) from error
    finished = 0

    def report(size: int) -> None:
        progress(finished + size, model.download_size)

    with client:
        for file in model.files:
            target = folder / file.name
            target.parent.mkdir(parents=True, exist_ok=True)
            _fetch_checked(
                client, f"{hub}/{model.repository}/resolve/{model.revision}/{file.name}", file, target, report
            )
            finished += file.size
            report(0)


def _fetch_checked(
    client: httpx2.Client, url: str, file: PublishedFile, target: Path, report: Callable[[int], None]
) -> None:
    # A bad hash after resuming may be the fault of what was left here, so that earns one fresh start.
    for _ in range(2 if target.exists() else 1):
        _fetch(client, url, file, target, report)
        digest = hashlib.sha256()
        with target.open("rb") as content:
            while block := content.read(_HASHED_AT_ONCE):
                digest.update(block)
                report(file.size)  # gigabytes take a while, and a report can cancel
        if digest.hexdigest() == file.sha256:
            return
        target.unlink()
    raise ModelError(
        "The download of {name} does not match its checksum, and was deleted.",
        "Try again, and check whether a proxy or a sign-in page is in the way. {elsewhere}",
        name=file.name,
        elsewhere=Phrase(_ELSEWHERE),
    )


def _fetch(client: httpx2.Client, url: str, file: PublishedFile, target: Path, report: Callable[[int], None]) -> None:
    target.touch()
    furthest, fruitless = target.stat().st_size, 0
    while target.stat().st_size < file.size:
        try:
            _receive_rest(client, url, file, target, report)
            return
        except httpx2.HTTPError as error:
            size = target.stat().st_size
            furthest, fruitless = max(furthest, size), fruitless + (size <= furthest)
            if fruitless == _FRUITLESS_ATTEMPTS:
                raise ModelError(
                    "Cannot download {name} from {host}: {error}.",
                    "Check the network and try again: the download resumes. {elsewhere}",
                    name=file.name,
                    host=httpx2.URL(url).host,
                    error=_cause(error),
                    elsewhere=Phrase(_ELSEWHERE),
                ) from error


def _cause(error: httpx2.HTTPError) -> str:
    if isinstance(error, httpx2.HTTPStatusError):
        return f"status {error.response.status_code}"
    return str(error).rstrip(".") or type(error).__name__


def _receive_rest(
    client: httpx2.Client, url: str, file: PublishedFile, target: Path, report: Callable[[int], None]
) -> None:
    size = target.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={size}-"} if size else {})
    with client.stream("GET", url, headers=headers, follow_redirects=True) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx2.codes.PARTIAL_CONTENT  # a server may ignore the range
        with target.open("ab" if resumed else "wb") as output:
            for block in response.iter_bytes():
                output.write(block)
                if output.tell() > file.size:  # not our file; the checksum will say so
                    return
                report(output.tell())
