"""Downloads the page that a user names on the command line. The server never fetches anything."""

import time
from urllib.parse import urlsplit

import requests

from prism_local.errors import InputError

TIMEOUT_S = 30
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; prism-local)", "Accept": "text/html, text/plain;q=0.9, */*;q=0.1"}
_ADVICE = "Open it in your browser and use the extension, or save it and give the file."


def fetch(url: str, max_bytes: int) -> tuple[bytes, str]:
    """The body and its media type. Reading stops soon after `max_bytes`, counted once decompressed."""
    deadline = time.monotonic() + TIMEOUT_S
    body = bytearray()
    try:
        with requests.get(url, headers=_HEADERS, timeout=TIMEOUT_S, stream=True) as response:
            if not response.ok:
                raise InputError(f"{url} answered HTTP {response.status_code}. {_ADVICE}")
            for chunk in response.iter_content(16 * 1024):
                body += chunk
                if len(body) > max_bytes:
                    break
                if time.monotonic() > deadline:
                    raise requests.Timeout
    except (requests.RequestException, ValueError) as error:
        raise InputError(f"Could not fetch {url}: {_cause(error, url)}.") from error
    return bytes(body), response.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def _cause(error: Exception, url: str) -> str:
    match error:
        case requests.Timeout():
            return f"it took more than {TIMEOUT_S} seconds. Try again later"
        case requests.exceptions.SSLError():
            return "a secure connection could not be made. Check the address"
        case requests.TooManyRedirects() | requests.exceptions.InvalidSchema():
            return "its redirects lead to no web page. Check the address"
        case requests.ConnectionError():
            return f"there is no connection to {urlsplit(url).hostname}. Check the address and your network"
        case ValueError():
            return "that is not a valid address"
    return "the download broke off. Try again"
