"""BASIL (Fan et al. 2019): whole articles with spans of lexical and informational bias, split by event."""

import json
import tarfile
from pathlib import Path
from typing import Any

from prism_train.data.files import LABELS, locate
from prism_train.data.sentences import Document, Labelled, Spans, placed

_OUTLET_LEAN = {"hpo": -1, "nyt": -1, "fox": 1}
_STANCE = {"left": -1, "liberal": -1, "center": 0, "right": 1, "conservative": 1}


def load_basil(data: Path, split: str) -> list[Document]:
    events = set(json.loads((LABELS / "basil-split.json").read_bytes())[split])
    files = {}
    with tarfile.open(locate(data, "basil/BASIL.tar.gz")) as archive:
        for member in archive:
            name = Path(member.name).stem
            if name.partition("_")[0] in events and (file := archive.extractfile(member)):
                files[name] = json.load(file)
    return [_document(files[name], files[f"{name}_ann"]) for name in sorted(files) if not name.endswith("_ann")]


def _document(article: dict[str, Any], annotations: dict[str, Any]) -> Document:
    text = ""
    sentences: list[Labelled] = []
    for paragraph in article["body-paragraphs"]:
        for position, sentence in enumerate(paragraph):
            text += " " if position else "\n\n" if text else ""
            marks = [mark for mark in annotations["phrase-level-annotations"] if mark["id"] == f"p{len(sentences)}"]
            loaded, informational = (_spans(sentence, marks, kind) for kind in ("lex", "inf"))
            kind = "loaded_language" if loaded else "informational" if informational else None
            # Unquoted informational bias may be the writer's or a paraphrase of somebody else's.
            unquoted = {mark["bias"] for mark in marks if mark["quote"] == "no"}
            own = None if unquoted == {"inf"} else bool(unquoted)
            sentences.append(Labelled(sentence, bool(marks), kind, loaded, informational, len(text), "basil", own))
            text += sentence
    stance = _STANCE[annotations["article-level-annotations"]["relative_stance"].lower()]
    lean, headline = _OUTLET_LEAN[article["source"].lower()], Labelled(article["title"])
    return placed(Document(text, sentences, lean, stance, headline))


def _spans(sentence: str, marks: list[dict[str, Any]], kind: str) -> Spans:
    spans = []
    for mark in marks:
        if mark["bias"] == kind:
            start = mark["start"]
            if not sentence.startswith(mark["txt"], start) and mark["txt"] in sentence:  # A few offsets are off.
                start = sentence.index(mark["txt"])
            spans.append((start, start + len(mark["txt"])))
    return tuple(spans)
