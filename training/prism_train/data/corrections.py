"""A reader's verdicts, as `prism-local corrections export` writes them."""

import json
from collections.abc import Iterable
from pathlib import Path

from prism_local.inputs.tables.columns import Columns
from prism_local.inputs.tables.formats import read_table
from prism_local.inputs.tables.records import Record
from prism_local.userdata.corrections import UNBIASED, Verdict
from prism_local.userdata.corrections_export import EXPORT_VERSION
from prism_models.runtime.validation import validated
from prism_train.data.files import DataError
from prism_train.data.sentences import Document, Labelled, placed


def load_corrections(paths: Iterable[Path]) -> list[Document]:
    """Each is one labelled sentence, among the neighbours that were stored with it."""
    columns = Columns(text="text", keeps_own=True)
    return [_document(_verdict(path, record)) for path in paths for record in read_table(path, columns, ())]


def _verdict(path: Path, record: Record) -> Verdict:
    def error(cause: str) -> DataError:
        return DataError(f"{path}, {record.place}: {cause} Give a file from `prism-local corrections export`.")

    if record.problem:
        raise error(record.problem)
    # The table reader takes a column called `headline` for the title.
    cells = {**record.own, "text": record.cells.get("text"), "headline": record.cells.get("title")}
    fields = {name: value for name, value in cells.items() if value != ""}
    if str(fields.get("version")) != str(EXPORT_VERSION):
        raise error(f"`version` must be {EXPORT_VERSION}.")
    try:
        lists = {name: json.loads(cell) for name in ("before", "after") if isinstance(cell := fields.get(name), str)}
    except ValueError:
        raise error("`before` and `after` must be lists of sentences, in JSON.") from None
    return validated(fields | lists, Verdict, error, strict=False)


def _document(verdict: Verdict) -> Document:
    kind = None if verdict.label == UNBIASED else verdict.label
    own = False if not kind else verdict.model_voice == "writer" if verdict.model_voice else None
    texts = verdict.after if verdict.headline else [*verdict.before, verdict.text, *verdict.after]
    sentences, text = [], ""
    for sentence in texts:
        sentences.append(Labelled(sentence, start=len(text)))
        text += f"{sentence}\n\n"
    at = len(verdict.before)
    start = 0 if verdict.headline else sentences[at].start
    corrected = Labelled(verdict.text, bool(kind), kind, None if kind else (), start=start, own=own)
    if verdict.headline:
        return placed(Document(text, sentences, headline=corrected))
    return placed(Document(text, [*sentences[:at], corrected, *sentences[at + 1 :]]))
