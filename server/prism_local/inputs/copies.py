"""Tells when two texts or two addresses are the same article."""

import hashlib
import re
import unicodedata
from urllib.parse import parse_qsl, urlencode, urlsplit

RUN_WORDS = 5
COMPARED_CHARS = 20_000
REVISION_SHARE = 0.6
"""Two texts at one address are one article if this share of the longer one is in the other."""
COPY_SHARE = 0.5
"""A text is no other perspective if this share of the shorter one is in the other, as with a reprinted wire story."""

_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|mc_[ce]id|at_(?:medium|campaign)|smid|cmpid|ocid", re.IGNORECASE)

Runs = set[tuple[str, ...]]


def digest(text: str) -> str:
    """The same for texts that differ only in spacing or Unicode normalisation."""
    return hashlib.sha256(" ".join(unicodedata.normalize("NFC", text).split()).encode()).hexdigest()[:32]


def host_of(url: str | None) -> str:
    """The host without `www.`, or nothing. The address may lack its scheme."""
    try:
        return (urlsplit(url if url and "//" in url else f"//{url or ''}").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def address_key(url: str | None) -> str | None:
    """The address without what varies between two links to one page."""
    if not url:
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = urlencode([pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])])
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{query}{route}"


def word_runs(text: str) -> Runs:
    words = re.findall(r"\w+", text[:COMPARED_CHARS].lower())
    return {tuple(words[start : start + RUN_WORDS]) for start in range(max(1, len(words) - RUN_WORDS + 1))}


def is_revision(first: Runs, second: Runs) -> bool:
    return len(first & second) >= REVISION_SHARE * max(len(first), len(second))


def is_copy(first: Runs, second: Runs) -> bool:
    return len(first & second) >= COPY_SHARE * min(len(first), len(second))
