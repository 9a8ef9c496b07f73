"""The HTTP client and the web addresses of downloads and model endpoints."""

import ipaddress

import httpx2

from remory.errors import ModelError


def http_client(url: httpx2.URL, read_timeout: float, *, is_public: bool = False) -> httpx2.Client:
    """Make a client that honours the environment's certificates. Only public traffic may be shown to a proxy."""
    may_use_proxy = can_be_tunnelled(url) or (is_public and remote_host(url))
    # A client that is given its transport looks for no proxy.
    transport = None if may_use_proxy else httpx2.HTTPTransport()
    return httpx2.Client(transport=transport, timeout=httpx2.Timeout(read_timeout, connect=10))


def can_be_tunnelled(url: httpx2.URL) -> bool:
    """Whether it is HTTPS to another machine, which a proxy passes on unread."""
    return url.scheme == "https" and not _is_loopback(url.host)


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def remote_host(url: httpx2.URL) -> str | None:
    """Return the host, or None if it is this machine."""
    return None if _is_loopback(url.host) else url.host


def web_address(base_url: str, setting: str) -> httpx2.URL:
    """Parse a setting's HTTP or HTTPS address, or raise a ModelError that names the setting."""
    try:
        url = httpx2.URL(base_url.strip())
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65_535:
        raise ModelError(
            "The setting {setting} is not a web address.", "Give one such as http://localhost:11434.", setting=setting
        )
    return url


def endpoint_url(base_url: str, route: str, setting: str) -> httpx2.URL:
    """The address of a route, from a base with or without its version, or with the route itself."""
    url = web_address(base_url, setting)
    path = url.path.rstrip("/")
    if not path.endswith(route):
        is_versioned = any(part[:1] == "v" and part[1:2].isdigit() for part in path.split("/"))
        path += route if is_versioned else f"/v1{route}"
    return url.copy_with(path=path)


def without_secrets(url: httpx2.URL) -> str:
    return str(url.copy_with(username=None, password=None, query=None))
