"""Names the kinds of file that we do not read, which would otherwise pass for text or for a broken table."""

import re

HEAD_BYTES = 8192
"""How much of a file tells its kind."""

_UNREAD = {
    "a PDF": rb"%PDF-",
    "an RTF document": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "an MHTML web archive": rb"(?:\xef\xbb\xbf)?(?=From:|MIME-Version:|Subject:|Content-Type:).*multipart/related",
    "a Safari web archive": rb"bplist00.*WebMainResource",
    "an old or password-protected Word or Excel file": rb"\xd0\xcf\x11\xe0",
    "an OpenDocument file": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis",
    "a compressed binary file": rb"\x1f\x8b",
}


def unread_kind(head: bytes) -> str | None:
    return next((kind for kind, signature in _UNREAD.items() if re.match(signature, head, re.DOTALL)), None)
