"""A topic pack: a readable JSON file of topics, each with a left and a right indicator."""

import hashlib
import json
import re
import sys
import unicodedata
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from prism_models.errors import PackError
from prism_models.runtime.checkpoint import SHIPPED
from prism_models.runtime.surrogates import find_surrogate
from prism_models.runtime.validation import Record, fault, validated

FORMAT = 1
DEFAULT_PACK = SHIPPED / "topics.json"
MAX_FIELD_CHARS = 400
MAX_DESCRIPTION_CHARS = 1000
MAX_TOPICS = 10_000
MAX_PACK_BYTES = 20_000_000


@dataclass(frozen=True)
class Topic:
    id: str
    name: str
    left: str
    right: str
    articles: int = 0
    """The size of the cluster that it was mined from."""
    dispersion: float = 0.0
    origin: str = "mined"
    """`mined` as the LLM wrote it, or who changed it, such as `model-edited`. Empty if the file does not say."""
    description: str = ""
    """What the topic covers, in plain text, for retrieval."""
    extra: dict[str, Any] = field(default_factory=dict, compare=False)
    """The fields that a user added, such as notes. They are saved again as they were."""

    @property
    def summary(self) -> str:
        return f"{self.name}. {self.left} {self.right}"

    @property
    def texts(self) -> list[str]:
        """All that can affect a result."""
        return [self.id, self.name, self.left, self.right, *filter(None, [self.description])]

    def to_dict(self) -> dict[str, Any]:
        omitted = {"extra"} if self.description else {"extra", "description"}
        return {key: value for key, value in asdict(self).items() if key not in omitted} | self.extra


@dataclass(frozen=True)
class Pack:
    name: str
    embedder: str
    """The one that it was mined with. A pack holds no vectors, so any embedder can read it."""
    topics: list[Topic]
    source: str = ""
    """How it was made."""
    extra: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def version(self) -> str:
        content = [self.embedder, [topic.texts for topic in self.topics]]
        return f"{self.name}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]}"

    def to_bytes(self) -> bytes:
        head = {"format": FORMAT, "name": self.name, "embedder": self.embedder, "source": self.source, **self.extra}
        topics = [topic.to_dict() for topic in self.topics]
        text = json.dumps({**head, "topics": topics}, indent=1, ensure_ascii=False)
        return f"{text}\n".encode(errors="backslashreplace")  # Half of an emoji in a note becomes JSON's own escape.

    @classmethod
    def load(cls, path: Path = DEFAULT_PACK) -> "Pack":
        given = _read_object(path)
        for key in ("format", "name", "embedder", "topics"):
            if key not in given:
                raise PackError(f"{path} is not a topic pack: it has no '{key}' field.")
        if given.pop("format") not in (FORMAT, str(FORMAT)):
            raise PackError(f"{path} is not in pack format {FORMAT}. Upgrade prism-local to use it.")
        head = _validated(given, _WrittenPack, str(path))
        topics = [_topic(topic, f"{path}: topic {number}") for number, topic in enumerate(head.topics, 1)]
        first: dict[str, int] = {}
        for number, topic in enumerate(topics, 1):
            if first.setdefault(topic.id, number) != number:
                raise PackError(f"{path}: topics {first[topic.id]} and {number} each need a different `id`.")
        return cls(head.name, head.embedder, topics, str(head.source), _extra(given, cls))


_Words = Annotated[
    str, fault(f"needs a `{{}}` of 1 to {MAX_FIELD_CHARS} characters, in quotes.", max_length=MAX_FIELD_CHARS)
]
_Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
_Number = Annotated[_Finite | bool, fault("needs a number for `{}`, or no such field.")]
_Topics = Annotated[
    list[Any],
    fault(f"needs a list of `topics`: at least one topic, and at most {MAX_TOPICS:,}.", max_length=MAX_TOPICS),
]


@dataclass
class _WrittenPack:
    name: _Words
    embedder: _Words
    topics: _Topics
    source: Any = ""


@dataclass
class _WrittenTopic:
    id: _Words
    name: _Words
    left: _Words
    right: _Words
    articles: _Number = 0
    dispersion: _Number = 0
    origin: Any = ""


def slug(name: str) -> str:
    """A name as a topic's id, or as a pack's file name."""
    return "-".join(re.findall(r"\w+", name.lower()))


def _read_object(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_PACK_BYTES:
            raise PackError(f"{path} is above a topic pack's limit of {MAX_PACK_BYTES // 1_000_000} MB.")
        given = json.loads(path.read_bytes())
    except OSError as error:
        raise PackError(f"{path} is not a readable topic pack: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise PackError(f"{path} is not a readable topic pack. Save it as JSON in UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise PackError(f"{path} is not a readable topic pack: it is not valid JSON. {error}.") from error
    if not isinstance(given, dict):
        raise PackError(f"{path} is not a readable topic pack: it must be one JSON object.")
    return given


def _validated(given: dict[str, Any], kind: type[Record], place: str) -> Record:
    """An empty field counts as absent."""
    tidy = {item.name: given.get(item.name) for item in fields(kind)}
    for key, value in tidy.items():
        if isinstance(value, str) and key not in ("source", "origin"):
            if find_surrogate(value) is not None:
                raise PackError(f"{place} has half of a surrogate pair in its `{key}`. Remove it.")
            # Pasted text brings no-break spaces and line ends.
            value = " ".join(unicodedata.normalize("NFC", value).split())
        tidy[key] = value or None
    return validated(tidy, kind, lambda message: PackError(f"{place} {message}"), strict=False)


def _topic(given: object, place: str) -> Topic:
    if not isinstance(given, dict):
        raise PackError(f"{place} must be an object with `id`, `name`, `left` and `right`.")
    written = _validated(given, _WrittenTopic, place)
    if slug(written.left) == slug(written.right):
        raise PackError(f"{place} has the same `left` and `right`. Give each side its own position.")
    description, extra = given.get("description", ""), _extra(given, Topic)
    if "description" in given and not _is_description(description):  # Then it is a field of the user's own.
        description, extra = "", extra | {"description": description}
    mining = int(written.articles), float(written.dispersion), str(written.origin)
    return Topic(written.id, written.name, written.left, written.right, *mining, description, extra)


def _is_description(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= MAX_DESCRIPTION_CHARS and find_surrogate(value) is None


def _extra(given: dict[str, Any], kind: type[Topic | Pack]) -> dict[str, Any]:
    known = {item.name for item in fields(kind)} - {"extra"}
    return {key: value for key, value in given.items() if key not in known}
