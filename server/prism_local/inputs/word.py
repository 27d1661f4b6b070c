"""Reads the paragraphs of a Word document."""

import io
import zipfile
import zlib
from typing import IO, NamedTuple

from prism_local.errors import InputError, TooLargeError

MAX_UNPACKED_BYTES = 200 * 1024 * 1024

# Tracked deletions are not runs of text. A text box holds a caption or a pull quote, and is stored twice.
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_SHOWN_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:moveFrom or w:rPr/w:vanish[not(@w:val)])]"


class WordText(NamedTuple):
    paragraphs: list[str]
    is_titled: bool
    """Whether the first of them is styled as a title or a heading."""


def is_word(file: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return any(name.startswith("word/document") for name in archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def read_word(label: str, data: bytes) -> WordText:
    """The text as it stands with all changes accepted, without headers, footnotes and comments."""
    from docx import Document
    from docx.text.paragraph import Paragraph

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"{label} is above the limit of 200 MB once unpacked. Save it in parts.")
        document = Document(io.BytesIO(data))
        texts = {
            paragraph: text
            for paragraph in document.element.body.xpath(_PARAGRAPHS)
            if (text := "".join(run.text for run in paragraph.xpath(_SHOWN_RUNS)).strip())
        }
        style = Paragraph(next(iter(texts)), document).style if texts else None
    except (zipfile.BadZipFile, zlib.error, AttributeError, KeyError, RuntimeError, SyntaxError, ValueError) as error:
        raise InputError(f"{label} is a damaged or unusual Word file. Save it again as a Word Document.") from error
    name = (style and style.name) or ""
    return WordText(list(texts.values()), len(texts) > 1 and name.startswith(("Title", "Heading")))
