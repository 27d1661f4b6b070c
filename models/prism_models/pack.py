"""A topic pack: a readable JSON file of topics, each with a left and a right indicator."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from prism_models.checkpoint import SHIPPED
from prism_models.errors import PackError

FORMAT = 1
DEFAULT_PACK = SHIPPED / "topics.json"
MAX_FIELD_CHARS = 400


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
    """`mined` as the LLM wrote it, or who changed it, such as `model-edited`."""


@dataclass(frozen=True)
class Pack:
    name: str
    embedder: str
    topics: list[Topic]
    source: str = ""
    """How it was made."""

    @property
    def version(self) -> str:
        content = [self.embedder, [(topic.id, topic.name, topic.left, topic.right) for topic in self.topics]]
        return f"{self.name}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]}"

    def save(self, path: Path) -> None:
        draft = path.with_name(f".{path.name}.partial")
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1, ensure_ascii=False) + "\n", "utf-8")
        draft.replace(path)

    @classmethod
    def load(cls, path: Path = DEFAULT_PACK) -> "Pack":
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format") != FORMAT:
                raise PackError(f"{path} is not in pack format {FORMAT}. Upgrade prism-local to use it.")
            pack = cls(**{**fields, "topics": [Topic(**topic) for topic in fields["topics"]]})
        except KeyError as error:
            raise PackError(f"{path} is not a topic pack: it has no {error} field.") from error
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise PackError(f"{path} is not a readable topic pack: {error}.") from error
        for number, topic in enumerate(pack.topics, 1):
            for key in ("id", "name", "left", "right"):
                value = getattr(topic, key)
                if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_FIELD_CHARS:
                    raise PackError(f"{path}: topic {number} needs a `{key}` of 1 to {MAX_FIELD_CHARS} characters.")
        if not pack.topics or len({topic.id for topic in pack.topics}) < len(pack.topics):
            raise PackError(f"{path} needs at least one topic, and a different `id` for each.")
        return pack
