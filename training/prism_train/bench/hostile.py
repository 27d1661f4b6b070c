"""Inputs that are as costly as the limits allow, or past them, each sent to a server of its own."""

import random
import re
import string

from tqdm import tqdm

from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.extraction.page import MAX_ELEMENTS
from prism_local.text.document import MAX_TEXT_CHARS
from prism_models.errors import PrismError
from prism_train.bench.articles import Sample
from prism_train.bench.processes import Checkout, peak_megabytes
from prism_train.figures import table

MAX_SECONDS = 600
MEGABYTE = 1 << 20

_PARAGRAPH = "<p>The council met on Tuesday and approved two permits after a long debate about parking.</p>"
_CONTROLS = "".join(map(chr, [*range(9), *range(14, 28), 127]))


def hostile_inputs(prose: str) -> dict[str, dict[str, str]]:
    """Request bodies by name, the slowest last. The long texts do not repeat themselves, or a cache would answer."""
    draw = random.Random(0).choices
    unstopped = " ".join(re.sub(r"[.!?…<&]", "", prose).split())[:MEGABYTE]
    nest = "<div>" * 1000 + _PARAGRAPH + "</div>" * 1000
    return {
        "Markup nested 100,000 deep": {"html": "<div>" * 100_000 + _PARAGRAPH},
        "90 nests, each 1,000 deep": {"html": nest * 90},
        "The most elements allowed": {"html": _PARAGRAPH + "<p>a.</p>" * (MAX_ELEMENTS - 10)},
        "5 MB of empty elements": {"html": _PARAGRAPH + "<br>" * (MAX_MARKUP_BYTES // 4 - 100)},
        "A megabyte with no full stop": {"text": unstopped},
        "The same in markup": {"html": f"<article><p>{unstopped}</p></article>"},
        "One word as long as a text may be": {"text": "".join(draw(string.ascii_lowercase, k=MAX_TEXT_CHARS))},
        "Control characters of that length": {"text": "".join(draw(_CONTROLS, k=MAX_TEXT_CHARS))},
        "Lone surrogates": {"text": "Half \ud83d of an emoji. " * 10_000},
        "Both in markup": {"html": _PARAGRAPH.replace("met", "met" + f"\ud83d{_CONTROLS}" * 10_000) * 2},
        "The longest text allowed, with no full stop": {"text": unstopped[:MAX_TEXT_CHARS]},
    }


def hostile_table(checkout: Checkout, sample: Sample, count: int) -> str:
    inputs, rows = hostile_inputs(" ".join(article["text"] for article in sample.corpus[:500])), []
    if count > len(inputs):
        raise PrismError(f"There are only {len(inputs)} hostile inputs. Pass a smaller --count.")
    for name, body in tqdm([*inputs.items()][:count], "Inputs", disable=None):
        with checkout.serving() as server:
            try:
                status, seconds = server.post(body, MAX_SECONDS)
            except TimeoutError:
                status, seconds = 0, MAX_SECONDS
            peak = peak_megabytes(server.pid)
        answer = {0: "none", 200: "a report"}.get(status, f"status {status}")
        rows.append((name, answer, f"{seconds:.1f}", f"{peak:,.0f}"))
    return table(["Input", "Answer", "Seconds", "Peak MB"], rows)
