"""Downloads the public data sets from the commits pinned in `sources.json`."""

import gzip
import http.client
import json
import shutil
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from prism_models.runtime.files import file_hash, replacing
from prism_train.data.files import DataError

TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    file: str
    repository: str
    commit: str
    path: str
    """Empty for the whole repository, as an archive."""
    sha256: str
    """Empty for an archive: GitHub does not promise the same bytes twice, so only its commit pins it."""

    def url(self, mirror: str | None) -> str:
        if self.path:
            return f"{mirror or 'https://raw.githubusercontent.com'}/{self.repository}/{self.commit}/{self.path}"
        return f"{mirror or 'https://codeload.github.com'}/{self.repository}/tar.gz/{self.commit}"


def pinned_sources() -> list[Source]:
    return [Source(**fields) for fields in json.loads(Path(__file__).with_name("sources.json").read_bytes())]


def download_all(data: Path, mirror: str | None) -> None:
    for source in pinned_sources():
        download(source, data, mirror and mirror.rstrip("/"))


def download(source: Source, data: Path, mirror: str | None) -> None:
    """Skips a file that is already there and whole. A failed download leaves nothing behind."""
    target, url = data / source.file, source.url(mirror)
    if target.exists() and (not source.sha256 or file_hash(target) == source.sha256):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(target) as draft:
            with (
                urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
                tqdm.wrapattr(response, "read", response.length, desc=source.file, disable=None) as reader,
                draft.open("wb") as file,
            ):
                shutil.copyfileobj(reader, file)
            if not source.sha256:
                with gzip.open(draft) as archive:
                    archive.seek(0, 2)  # Reading to the end checks gzip's own checksum.
            elif file_hash(draft) != source.sha256:
                raise DataError(f"{url} is not the pinned file: its hash differs. Try again, or use another --mirror.")
    except (OSError, EOFError, ValueError, http.client.HTTPException) as error:
        raise DataError(f"Could not download {url} ({error}). Run the command again to go on.") from error
