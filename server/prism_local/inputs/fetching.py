"""Downloads the pages and feeds that a user asks for.

The address that the user gave may be anywhere. Its redirects, and a feed's links, are a stranger's choice: they may
lead to a private address only if the user's own did. An address from a list has no such origin, and never does.
"""

import ipaddress
import math
import socket
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy

from prism_local.errors import InputError
from prism_local.text.decoding import decode_page

TIMEOUT_S = 30
"""For the whole download, from finding the host to the last byte."""
CONNECT_TIMEOUT_S = 10
"""For each of a host's addresses, so that a dead one leaves time for the next."""
PAGE_ADVICE = "Open it in your browser and use the extension, or save it and give the file."

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; prism-local)", "Accept": "text/html, text/plain;q=0.9, */*;q=0.1"}
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


class TemporaryFetchError(InputError):
    """The same request may succeed later."""


class BusyError(TemporaryFetchError):
    """The server asks for fewer requests."""

    def __init__(self, message: str, wait_s: float) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class GoneError(InputError):
    """The server says that the page will not come back."""


class PrivateAddressError(InputError):
    """No request was sent there."""


@dataclass(frozen=True)
class Download:
    body: bytes
    """Cut soon after the limit, which counts it decompressed."""
    status: int
    headers: Mapping[str, str]
    url: str
    """Where the redirects led."""
    origin: str
    """The IP address that answered the user's own request, or "" if that is unknown."""
    moved_to: str | None = None
    """The address to ask from now on, if the first redirects were permanent."""

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def text(self) -> str:
        return decode_page(self.body, self.headers.get("Content-Type"))


def download(url: str, max_bytes: int, headers: Mapping[str, str] | None = None, origin: str | None = None) -> Download:
    """For a link that the user did not give, `origin` is that of the download that held it."""
    result: Future[Download] = Future()

    def run() -> None:
        try:
            result.set_result(_download(url, max_bytes, headers or {}, _CheckingAdapter(origin)))
        except Exception as error:
            result.set_exception(error)

    # A socket's timeout is for each read, so a server that sends a byte at a time could hold us for ever.
    threading.Thread(target=run, daemon=True).start()
    try:
        return result.result(TIMEOUT_S)
    except (OSError, ValueError) as error:
        lasting = isinstance(error, ValueError | requests.TooManyRedirects)
        raise (InputError if lasting else TemporaryFetchError)(
            f"Could not fetch {url}: {_cause(error, url)}."
        ) from error


def may_follow(address: str, origin: str) -> bool:
    """Whether a link that came from the IP address `origin` may lead to the IP address `address`."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):  # Several kinds of these stand for an IPv4 address.
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    special = ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False)
    return address == origin or (ip.is_global and not special)


def _download(url: str, max_bytes: int, headers: Mapping[str, str], adapter: "_CheckingAdapter") -> Download:
    deadline = time.monotonic() + TIMEOUT_S
    body = bytearray()
    with requests.Session() as session:
        session.trust_env = False  # Or a stranger's link would be sent the passwords in ~/.netrc.
        session.mount("http://", adapter)
        session.mount("https://", adapter)
        with session.get(url, headers={**_HEADERS, **headers}, stream=True) as response:
            if not response.ok:
                raise _refusal(url, response)
            for chunk in response.iter_content(16 * 1024):
                body += chunk
                if len(body) > max_bytes:
                    break
                if time.monotonic() > deadline:
                    raise TimeoutError
    origin, moved_to = adapter.origin or "", _moved_to(url, response)
    return Download(bytes(body), response.status_code, response.headers, response.url, origin, moved_to)


def _refusal(url: str, response: requests.Response) -> InputError:
    status, wait_s = response.status_code, _wait_s(response.headers.get("Retry-After", "").strip())
    message = f"{url} answered HTTP {status}."
    if status == 429 or (status == 503 and wait_s):
        return BusyError(f"{message} Try again {f'in {math.ceil(wait_s / 60):,} min' if wait_s else 'later'}.", wait_s)
    kind = GoneError if status == 410 else TemporaryFetchError if status == 408 or status >= 500 else InputError
    return kind(f"{message} {PAGE_ADVICE}")


def _wait_s(retry_after: str) -> float:
    """The header holds seconds or a date."""
    try:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(int(retry_after)))
    except (ValueError, OverflowError):
        return 0.0


def _moved_to(url: str, response: requests.Response) -> str | None:
    """Never where that would give up encryption, or the password that the address holds."""
    hops = [*response.history, response]
    last = next(hop for hop in hops if not hop.is_permanent_redirect)
    old, new = urlsplit(url), urlsplit(last.url)
    return None if last is hops[0] or old.username or (old.scheme, new.scheme) == ("https", "http") else last.url


class _CheckingAdapter(HTTPAdapter):
    """Sees every redirect. It connects to the very address that it checked, as a second lookup could give another."""

    def __init__(self, origin: str | None) -> None:
        super().__init__()
        self.origin = origin
        self._address: str | None = None

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        url, parts = request.url or "", urlsplit(request.url or "")
        settings: Any = requests.Session().merge_environment_settings(url, {}, True, None, None)
        proxied = bool(select_proxy(url, settings["proxies"]))
        addresses = self._allowed(parts.hostname or "", proxied)
        request = request.copy()
        request.headers["Host"] = parts.netloc.rpartition("@")[2]
        failure = requests.ConnectionError()
        for self._address in [None] if proxied else addresses:
            try:
                response = super().send(request, timeout=(CONNECT_TIMEOUT_S, TIMEOUT_S), **settings)
            except requests.ConnectionError as error:
                failure = error
                continue
            if self.origin is None:
                self.origin = self._address or ""
            if response.is_redirect:  # requests would read its body whole, whatever the size.
                response.close()
            return response
        raise failure

    def _allowed(self, host: str, proxied: bool) -> list[str]:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except socket.gaierror as error:
            if proxied:  # Behind a proxy, often only the proxy can look a name up.
                return []
            raise requests.ConnectionError from error
        addresses = [str(info[4][0]) for info in found]
        allowed = [address for address in addresses if self.origin is None or may_follow(address, self.origin)]
        if not allowed or (proxied and allowed != addresses):
            raise PrivateAddressError(f"A link or redirect to {host} was not followed, as that is a private address.")
        return allowed

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        place, options = super().build_connection_pool_key_attributes(request, verify, cert)
        if self._address is None:
            return place, options
        names = {"server_hostname": place["host"]} if place["scheme"] == "https" else {}
        return {**place, "host": self._address}, {**options, **names}


def _cause(error: Exception, url: str) -> str:
    match error:
        case requests.exceptions.SSLError():
            return "a secure connection could not be made. Check the address"
        case requests.TooManyRedirects() | requests.exceptions.InvalidSchema():
            return "its redirects lead to no web page. Check the address"
        case requests.ConnectionError():
            return f"there is no connection to {urlsplit(url).hostname}. Check the address and your network"
        case requests.Timeout() | TimeoutError():
            return f"it took more than {TIMEOUT_S} seconds. Try again later"
        case ValueError():
            return "that is not a valid address"
    return "the download broke off. Try again"
